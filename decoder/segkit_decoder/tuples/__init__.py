"""The bilingual n-gram model and the word-based channel, which share their units."""
