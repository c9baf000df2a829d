package mcp

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
)

func TestAPanicIsAnErrorAndFreesTheEngine(t *testing.T) {
	s := newServer(nil)
	for range 2 {
		if err := s.inTurn(t.Context(), func(context.Context) error { panic("oops") }); err == nil || !strings.Contains(err.Error(), "has a bug") {
			t.Fatalf("got %v", err)
		}
	}
}

func TestCancellingStopsTheWork(t *testing.T) {
	s, stopped := newServer(nil), make(chan bool)
	ctx, cancel := context.WithCancel(t.Context())
	err := s.inTurn(ctx, func(work context.Context) error {
		cancel()
		<-work.Done()
		stopped <- true
		return nil
	})
	if <-stopped; !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestAnUnfinishedVerificationIsNoAnswer(t *testing.T) {
	var source strings.Builder
	for i := range 200 {
		fmt.Fprintf(&source, "fn f%d(x: int) -> int ensures result > x { return x + %d }\n", i, i)
	}
	s, request := newServer(nil), verifyRequest{Program: Program{Source: source.String()}}
	late, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := s.verify(late, request); err == nil || !strings.Contains(err.Error(), "call again") {
		t.Fatalf("got %v", err)
	}
	answer, err := s.verify(t.Context(), request)
	if err != nil || answer.Functions[0].Name != "f0" || len(answer.Functions) != mostItems || answer.Omitted != 200-mostItems {
		t.Errorf("got %+v, %v", answer, err)
	}
}
