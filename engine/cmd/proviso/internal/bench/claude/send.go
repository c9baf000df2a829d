package claude

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/anthropics/anthropic-sdk-go/v2/option"
)

const (
	maxRetries = 5
	maxWait    = 2 * time.Minute // before a retry
	// grace is how long an interrupted run waits for a reply that is being paid for.
	grace = 20 * time.Second
	// statusOverloaded is the API's own status for too much traffic.
	statusOverloaded = 529
)

// send makes a request, and repeats it only when the API has turned it away unbilled.
// The SDK's own retries are off: they also repeat a request that timed out or lost
// its connection, which may have been billed.
func (p *Provider) send(ctx context.Context, request anthropic.MessageNewParams) (*anthropic.Message, error) {
	for retries := 0; ; retries++ {
		reply, err := p.attempt(ctx, request)
		wait, retry := retryAfter(err, retries)
		switch {
		case err == nil:
			return reply, nil
		case ctx.Err() != nil:
			return nil, ctx.Err()
		case !retry:
			return nil, oneLineError{err}
		}
		select {
		case <-time.After(wait):
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

func retryAfter(err error, retries int) (wait time.Duration, retry bool) {
	refusal, ok := errors.AsType[*anthropic.Error](err)
	if !ok || retries == maxRetries {
		return 0, false
	}
	switch refusal.StatusCode {
	case http.StatusTooManyRequests, http.StatusInternalServerError, statusOverloaded:
	default:
		return 0, false
	}
	if seconds, err := strconv.ParseFloat(refusal.Response.Header.Get("Retry-After"), 64); err == nil {
		return time.Duration(seconds * float64(time.Second)), seconds <= maxWait.Seconds()
	}
	return time.Second << retries, true
}

// attempt sends a request once. After ctx is cancelled, it has a grace in which to end.
func (p *Provider) attempt(ctx context.Context, request anthropic.MessageNewParams) (*anthropic.Message, error) {
	if p.messages == nil {
		p.messages = new(anthropic.NewMessageService(append(anthropic.DefaultClientOptions(), option.WithMaxRetries(0))...))
	}
	patient, giveUp := context.WithCancel(context.WithoutCancel(ctx))
	defer giveUp()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(grace, giveUp) })()
	if !p.thinks() {
		return p.messages.New(patient, request)
	}
	// The API wants a reply that may take over ten minutes to be streamed.
	stream := p.messages.NewStreaming(patient, request)
	defer func() { _ = stream.Close() }() // it was only read
	reply := &anthropic.Message{}
	for stream.Next() {
		event := stream.Current()
		if err := reply.Accumulate(event); err != nil {
			return nil, fmt.Errorf("the API's reply is not a message: %w", err)
		}
		if event.Type == "message_stop" {
			return reply, nil
		}
	}
	if err := stream.Err(); err != nil {
		return nil, err
	}
	return nil, errors.New("the API's reply was cut short")
}

// A oneLineError puts on one line an error of the SDK's, some of which take several.
type oneLineError struct{ error }

func (e oneLineError) Error() string { return strings.Join(strings.Fields(e.error.Error()), " ") }
func (e oneLineError) Unwrap() error { return e.error }
