package temporal

import (
	"context"
	"crypto/rand"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"time"

	"github.com/rs/zerolog"
	"go.temporal.io/api/enums/v1"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/log"
	sdk "go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/worker"
	"go.temporal.io/sdk/workflow"

	"github.com/stakegraph/stakegraph/config"
	"github.com/stakegraph/stakegraph/enrich"
	"github.com/stakegraph/stakegraph/graphdb"
)

// Client reaches the workers of one database.
type Client struct {
	DB       *graphdb.DB
	server   client.Client
	queue    string
	settings *config.Settings
	log      zerolog.Logger
}

// Dial connects to Temporal. The queue is named after the database's identity, so that no job goes
// to a worker that has another.
func Dial(ctx context.Context, settings *config.Settings, db *graphdb.DB, logger zerolog.Logger) (*Client, error) {
	identity, err := db.Identity(ctx)
	if err != nil {
		return nil, err
	}
	quiet := logger
	if logger.GetLevel() > zerolog.DebugLevel {
		quiet = logger.Level(zerolog.WarnLevel).Hook(zerolog.HookFunc(func(event *zerolog.Event, _ zerolog.Level, message string) {
			if strings.HasPrefix(message, "RecordActivityHeartbeat") { // a refused heartbeat is how an activity learns that its run has ended
				event.Discard()
			}
		}))
	}
	options := client.Options{
		HostPort: settings.Temporal.Address, Namespace: settings.Temporal.Namespace,
		Logger: log.NewStructuredLogger(slog.New(zerolog.NewSlogHandler(quiet))),
	}
	if settings.Temporal.TLS {
		options.ConnectionOptions.TLS = &tls.Config{MinVersion: tls.VersionTLS12}
	}
	if settings.Temporal.APIKey != "" {
		options.Credentials = client.NewAPIKeyStaticCredentials(settings.Temporal.APIKey)
	}
	server, err := client.DialContext(ctx, options)
	if err != nil {
		return nil, fmt.Errorf("no Temporal answers at %s (%w); start one, as with 'temporal server start-dev', or set temporal.address", options.HostPort, err)
	}
	return &Client{db, server, fmt.Sprintf("stakegraph-%.12s", strings.ToLower(identity)), settings, logger}, nil
}

// Close ends the connection.
func (c *Client) Close() { c.server.Close() }

// Run has the workers bring a request up to date, and waits. If ctx ends, the run is cancelled.
// The receipt is good even where a job failed.
func (c *Client) Run(ctx context.Context, command string, request enrich.Request) (receipt Receipt, err error) {
	order := Order{Command: command, Request: request, Settings: enrich.SettingsDigest(c.settings), Heartbeat: c.settings.Temporal.Heartbeat}
	order.After = c.DB.Bookmarks()
	id := c.queue + "-" + rand.Text()[:8]
	started, err := c.server.ExecuteWorkflow(ctx, client.StartWorkflowOptions{ID: id, TaskQueue: c.queue}, workflowName, order)
	if err == nil {
		c.log.Info().Msg("started the Temporal workflow " + id)
		c.warnIfUnattended(ctx)
		err = started.Get(ctx, &receipt)
	}
	if ctx.Err() != nil { // the workflow may have started even if no answer came
		tidying, cancel := context.WithTimeout(context.WithoutCancel(ctx), 10*time.Second)
		defer cancel()
		return receipt, errors.Join(ctx.Err(), c.server.CancelWorkflow(tidying, id, ""))
	}
	if failure, ok := errors.AsType[*sdk.ApplicationError](err); ok {
		_ = failure.Details(&receipt) // a failure of Temporal's own has none
		err = workerError{failure.Message(), failure.Type()}
	}
	return receipt, err
}

func (c *Client) warnIfUnattended(ctx context.Context) {
	if queue, err := c.server.DescribeTaskQueue(ctx, c.queue, enums.TASK_QUEUE_TYPE_WORKFLOW); err == nil && len(queue.GetPollers()) == 0 {
		c.log.Warn().Msg("no worker serves this database yet; runs wait until 'stakegraph worker' is started on it")
	}
}

// Work serves runs until ctx ends. It takes one job at a time, as a job uses every core.
func (c *Client) Work(ctx context.Context, host Host) error {
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	shared := &activities{host: host, db: c.DB, settings: c.settings}
	// By default the SDK holds heartbeats back for four fifths of their timeout, so a far shorter silence would cost a job.
	beat := c.settings.Temporal.Heartbeat / beatsPerTimeout
	runs := worker.New(c.server, c.queue, worker.Options{OnFatalError: fail, MaxHeartbeatThrottleInterval: beat})
	runs.RegisterWorkflowWithOptions(runWorkflow, workflow.RegisterOptions{Name: workflowName})
	jobs := worker.New(c.server, jobsQueue(c.queue), worker.Options{
		OnFatalError: fail, MaxHeartbeatThrottleInterval: beat,
		DisableWorkflowWorker: true, MaxConcurrentActivityExecutionSize: 1, MaxConcurrentActivityTaskPollers: 1,
	})
	for _, w := range []worker.Worker{runs, jobs} {
		w.RegisterActivity(shared)
		if err := w.Start(); err != nil {
			return err
		}
		defer w.Stop()
	}
	c.log.Info().Msg("working on the Temporal queue " + c.queue)
	<-ctx.Done()
	if err := context.Cause(ctx); !errors.Is(err, context.Canceled) {
		return err
	}
	return nil
}
