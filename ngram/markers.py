"""The three tokens that every vocabulary starts with."""

UNK, BOS, EOS = 0, 1, 2
MARKERS = ("<unk>", "<s>", "</s>")
