"""Short forms whose full stop ends no sentence, in any language."""

_WRITTEN = (
    # Not "etc." or "Ltd.", which often end one.
    "incl excl approx appr min max vs viz cf dr mr mrs ms prof st mt ft ste dept est tel ext",
    "inkl exkl zzgl abzgl bzgl bzw ca ggf ggfs evtl lt nr str vgl gesetzl zuzügl einschl",
    "env mme mlle av bd tél hab",
    "aprox avda dra sr sra srta núm dto",
    "dott sig avv",
    "bijv bv evt ong inw dhr mevr",
    "ul np godz",
)
ABBREVIATIONS = frozenset(word for words in _WRITTEN for word in words.split())
