package site

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"sync"
	"syscall"
	"time"

	"github.com/proviso-verify/proviso/site/internal/ratelimit"
	"github.com/proviso-verify/proviso/site/internal/sharedb"
	"github.com/proviso-verify/proviso/site/shares"
)

// DefaultAddr is where Serve listens unless told otherwise.
const DefaultAddr = "127.0.0.1:8080"

// shutdownGrace is how long the requests under way get to finish.
const shutdownGrace = 5 * time.Second

// ServeOptions says what to serve, and where.
type ServeOptions struct {
	Addr      string           // HOST:PORT; a missing host means loopback, and "" means DefaultAddr
	Book      string           // a folder of Markdown to serve and watch, or "" for the built-in book
	Data      string           // the folder that keeps short links, or "" for one in the user's data folder
	ShareRate int              // short links that one address may make in a minute, or 0 for the default
	Proxies   []netip.Prefix   // the proxies whose X-Forwarded-For names the address that ShareRate counts
	Ready     func(url string) // if not nil, is called once requests are accepted
	// Log, if not nil, is told of rebuilds and of faults that don't stop the
	// server. It may be called from several goroutines at once.
	Log func(message string)
}

// Serve builds a site in memory and serves it, with short links, until ctx ends.
func Serve(ctx context.Context, options ServeOptions) error {
	assets := assetSource(ctx, options.Log)
	return serve(ctx, options, func() (files, error) { return makeSite(options.Book, "", assets) })
}

func serve(ctx context.Context, options ServeOptions, build func() (files, error)) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	// Listening comes first, so that a port in use is reported at once and an early request waits.
	listener, err := listen(options.Addr)
	if err != nil {
		return err
	}
	defer func() { _ = listener.Close() }() // the server may have closed it already
	book, err := bookHandler(ctx, options, build)
	if err != nil {
		return err
	}
	server := &http.Server{
		Handler:           withShares(book, options),
		ReadHeaderTimeout: 10 * time.Second,
		ReadTimeout:       30 * time.Second,
		WriteTimeout:      5 * time.Minute,
		IdleTimeout:       2 * time.Minute,
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	if options.Ready != nil {
		options.Ready("http://" + listener.Addr().String() + "/")
	}
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), shutdownGrace)
	defer cancel()
	if server.Shutdown(grace) != nil {
		return server.Close()
	}
	return nil
}

func listen(addr string) (net.Listener, error) {
	host, port, err := net.SplitHostPort(cmp.Or(addr, DefaultAddr))
	if err != nil {
		return nil, fmt.Errorf("the address must be like %s: %w", DefaultAddr, err)
	}
	listener, err := net.Listen("tcp", net.JoinHostPort(cmp.Or(host, "127.0.0.1"), port))
	if errors.Is(err, syscall.EADDRINUSE) {
		err = fmt.Errorf("%w; choose another with --addr, or ADDR for make serve", err)
	}
	return listener, err
}

// A siteHandler serves a site's files.
type siteHandler interface {
	http.Handler
	has(path string) bool
}

func bookHandler(ctx context.Context, options ServeOptions, build func() (files, error)) (siteHandler, error) {
	if options.Book != "" {
		return watchBook(ctx, options.Book, build, options.Log)
	}
	site, err := build()
	if err != nil {
		return nil, err
	}
	h := newHandler(site, nil)
	go h.compressEngine()
	return h, nil
}

// withShares adds the short-link service. A book keeps any pages that it has under s/.
func withShares(book siteHandler, options ServeOptions) http.Handler {
	log, store := logger(options.Log), sharedb.In(options.Data)
	if err := store.Prepare(); err != nil {
		log.printf("short links can't be made until the data folder can be written: %v", err)
	}
	service := shares.Service{
		Store:   store,
		Proxies: options.Proxies,
		Wait:    ratelimit.PerMinute(cmp.Or(options.ShareRate, shares.PerMinute)).Wait,
		Log:     func(message string) { log.printf("%s", message) },
	}
	var proxySeen sync.Once
	return http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		if options.Proxies == nil && request.Header.Get("X-Forwarded-For") != "" {
			proxySeen.Do(func() {
				log.printf("a request came through a proxy at %s; name it with --trust-proxy, or its readers share one limit on short links", request.RemoteAddr)
			})
		}
		if path := request.URL.Path; path == "/"+serviceFile || shares.Handles(path) && !book.has(path) {
			service.ServeHTTP(w, request)
		} else {
			book.ServeHTTP(w, request)
		}
	})
}
