// Package enrich orders the jobs, skips those that are up to date, and publishes the results of the rest.
//
// A step is one job at one date. Its fingerprint is a digest of all that its result depends on: the job's
// version and settings, the data that it reads, and the fingerprints of the results that it reads. A step
// is stale unless a result with that fingerprint is stored.
//
// The step at a job's newest date is current: its result becomes links and properties in the graph. Results
// of past dates are only stored, for timelines and comparisons.
//
// [Plan] lists the steps from digests alone, without reading any data, and a [Runner] computes the stale ones.
package enrich
