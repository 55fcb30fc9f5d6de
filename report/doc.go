// Package report writes a [result.Analysis] to files: one self-contained HTML report, tables as CSV
// or Parquet, networks as GEXF, and a summary as JSON.
//
// It knows no job's method. It draws the figures, tables and links that a result carries and the pages
// that package profile makes, so a new job or a new section of a page appears with no code here. Only a job's
// title and introduction are its own.
package report
