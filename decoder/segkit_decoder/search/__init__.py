"""The one beam search, over a lattice of translation options."""
