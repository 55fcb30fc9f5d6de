// Package report writes a [result.Analysis] to files: one self-contained HTML page, tables as CSV
// or Parquet, networks as GEXF, and a summary as JSON.
//
// It knows no job's method. It draws the figures, tables and links that a result carries, so a new
// job appears in the report and in every export with no code here.
package report
