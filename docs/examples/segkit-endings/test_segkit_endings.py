from segkit_endings import Endings

from segkit.testing import check_segmenter


def test_keeps_the_contract():
    check_segmenter(Endings, text=["walk walked walking", "talk talked"])
