from .bleu import Bleu as Bleu
from .bleu import LengthRatio as LengthRatio
from .chrf import Chrf as Chrf
from .error_rates import Per as Per
from .error_rates import Ter as Ter
from .error_rates import Wer as Wer
from .meteor import Meteor as Meteor
from .nist import Nist as Nist
