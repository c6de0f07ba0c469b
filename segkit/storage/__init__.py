"""Every stored thing: its format version, its checksums, and writing it whole or not at all."""
