"""A learned metric that guides a combination. It needs `pip install sentence-transformers`.

segkit combine FILE... --method mbr --metric meaning --source SOURCE --plugin embedding_metric.py
"""

import segkit

MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"


class Meaning(segkit.Metric):
    """How near an output's embedding is to those of the source and of the first reference."""

    name = "meaning"
    needs_source = True

    def statistics(self, lines):
        from sentence_transformers import SentenceTransformer

        triples = [(line.output, line.source, line.references[0]) for line in lines]
        texts = sorted({text for triple in triples for text in triple})
        vectors = SentenceTransformer(MODEL).encode(texts, normalize_embeddings=True)
        of = dict(zip(texts, vectors, strict=True))
        return [50 * of[output] @ (of[source] + of[wanted]) for output, source, wanted in triples]


@segkit.hookimpl
def segkit_metrics():
    return [Meaning]
