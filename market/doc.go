// Package market holds the plain data that stakegraph's stages hand each other, and the rules of
// identity: when two names are one shareholder, or two codes one stock.
//
// A missing number is NaN, a missing text is empty and a missing date is [Undated].
package market
