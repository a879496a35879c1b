//! Pages, Markdown, LaTeX and Parquet.
