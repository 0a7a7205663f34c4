"""Ranking by hashed TF-IDF of character n-grams, which forgives inflection and compounds."""

from .tokens import plain


def rank_by_similarity(query: str, texts: list[str]) -> list[int]:
    """Positions in `texts`, most alike first."""
    # Imported here: it takes a second, which only a command that searches should pay.
    from sklearn.feature_extraction.text import HashingVectorizer, TfidfTransformer

    hashing = HashingVectorizer(
        analyzer="char_wb",
        ngram_range=(4, 4),
        n_features=2**17,
        alternate_sign=False,
        norm=None,  # pyright: ignore[reportArgumentType]
        preprocessor=plain,
    )
    vectors = TfidfTransformer(sublinear_tf=True).fit_transform(hashing.transform([query, *texts]))
    scores = (vectors[1:] @ vectors[:1].T).toarray().ravel()
    return sorted(range(len(texts)), key=lambda position: -scores[position])
