"""The bytes of ARPA models and of Moses's tables, parsed and written by kernels."""
