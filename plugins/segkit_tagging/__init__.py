"""Character taggers that know no language."""
