"""Ranking by hashed TF-IDF of character n-grams, which forgives inflection and compounds."""

from sklearn.feature_extraction.text import HashingVectorizer, TfidfTransformer
from sklearn.metrics.pairwise import linear_kernel

from ..language.text import fold

_HASHING = HashingVectorizer(
    analyzer="char_wb",
    ngram_range=(4, 4),
    n_features=2**17,
    alternate_sign=False,
    norm=None,  # pyright: ignore[reportArgumentType]
    preprocessor=fold,
)


def rank_by_similarity(query: str, texts: list[str]) -> list[int]:
    """Positions in `texts`, most alike first."""
    counts = _HASHING.transform([query, *texts])
    vectors = TfidfTransformer(sublinear_tf=True).fit_transform(counts)
    scores = linear_kernel(vectors[:1], vectors[1:])[0]
    return sorted(range(len(texts)), key=lambda position: -scores[position])
