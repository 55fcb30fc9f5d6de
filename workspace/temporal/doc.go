// Package temporal spreads a run over workers, with Temporal as its queue and its clock.
//
// A run is one Temporal workflow. It has an activity for each stale step of [enrich.Plan], and Temporal
// hands each to a free worker. Workers read and write the database themselves, so only job names, dates,
// digests and bookmarks pass through Temporal, and none of the user's data. An activity gets the bookmarks
// of those whose results it reads, so that in a cluster it never reads from before their writes.
//
// Three rules keep the workers from spoiling each other's writes:
//
//   - Only one run may write to a database. That right is the lease, and it lapses unless it is renewed.
//     Here the workflow holds it, and all its workers write under it.
//   - Whenever the lease is taken, a counter called the epoch goes up. Every write names its run's epoch, so a
//     run that has lost the lease is refused. Workers get the epoch in a [Ticket].
//   - Workers compute side by side, but only one writes at a time, which is called its turn. When Temporal
//     retries an activity, the earlier attempt may still be running, so its id is recorded and its writes are refused.
package temporal
