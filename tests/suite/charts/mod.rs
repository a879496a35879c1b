//! Charts, judged as a reader would judge them: by their pixels, against the labels on their own axes.

mod fonts;
mod labels;
mod layouts;
mod marks;
mod picture;
mod refusals;
mod series;
