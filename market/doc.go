// Package market holds the plain data that stakegraph's stages hand each other, and the rules of
// identity, merging and snapshots, so that a run with a database and a run without one share them.
//
// A missing number is NaN, a missing text is empty and a missing date is [Undated].
package market
