//! Panels that only say which part of the body they are `on`: which way up they are, their seams, and their places.

mod pieces;
mod placing;
mod reading;
mod seams;
