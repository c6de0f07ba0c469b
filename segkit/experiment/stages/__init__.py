"""The functions that stages call. Each writes into its own folder, and reads only its inputs."""

# What one stage leaves in its folder for another.
ACCURACY = "accuracy.json"
COMPARISON = "comparison.json"
DESCRIPTION = "description.json"
EXAMPLES = "examples.json"
KEPT = "kept"
MODEL = "model"
N_BEST = "n-best.json"
NETWORKS = "networks.json"
PUBLISHED = "published.json"
RANKING = "ranking.json"
ROWS = "rows.json"


def translation_file(test: str, name: str) -> str:
    return f"translations/{test}/{name}.txt"
