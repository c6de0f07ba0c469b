"""The shared translation engine. It works on integer arrays and knows no language."""
