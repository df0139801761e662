"""A scene over many seeds, starts or settings. A study is a generator of progress, so it can run anywhere."""
