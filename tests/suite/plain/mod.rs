//! The rules again, square by square and with no tricks, to check the fast generators against.
//! Each takes a position as text and gives the text of every position one move later.

pub mod draughts;
pub mod konane;
