//! Pages, Markdown, LaTeX and Parquet. Real browsers and readers check them too, in `.ci`.

mod formats;
mod page;
