"""The recipe for the bundles that ship: data, teacher, word vectors and students."""
