package site

import (
	"bytes"
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"sync/atomic"
	"time"

	"github.com/proviso-verify/proviso/site/internal/watch"
)

// These are under api/ because the site's service worker leaves that alone.
const (
	reloadFile  = "api/reload.js"
	buildEvents = "/api/builds"
)

var (
	//go:embed web/preview/reload.js
	reloadScript []byte
	//go:embed web/preview/sw.js
	idleServiceWorker []byte
)

// A watchedBook serves the last good build of a folder, and tells open pages of each new one.
type watchedBook struct {
	current atomic.Pointer[edition]
	stopped <-chan struct{}
	log     logger
}

// An edition is the outcome of one build. Pages are sent its exported fields.
type edition struct {
	Version  string `json:"version"` // of the site being served
	Problem  string `json:"problem"` // why that is not the latest, or ""
	files    handler
	replaced chan struct{}
}

func watchBook(ctx context.Context, folder string, build func() (files, error), log logger) (siteHandler, error) {
	// Watching comes first, so that a change during the first build is not missed.
	changes, watchErr := watch.Tree(ctx, folder)
	site, err := build()
	if err != nil {
		return nil, err
	}
	book := &watchedBook{stopped: ctx.Done(), log: log}
	first := newEdition(site, nil)
	book.current.Store(first)
	go first.files.compressEngine()
	if watchErr != nil {
		log.printf("changes to %s won't be noticed: %v", folder, watchErr)
		return book, nil
	}
	go func() {
		for range changes {
			book.update(build())
		}
	}()
	return book, nil
}

// newEdition adds to a site what its pages need to reload themselves.
func newEdition(site files, earlier handler) *edition {
	var digests []byte
	for _, name := range slices.Sorted(maps.Keys(site)) {
		digests = fmt.Appendf(digests, "%q %s\n", name, digest(site[name]))
	}
	version := digest(digests)[:20]
	script := fmt.Appendf(nil, "<script type=\"module\" src=\"/%s?version=%s\"></script>\n</head>", reloadFile, version)
	site = maps.Clone(site)
	for name, contents := range site {
		if isGeneratedPage(contents) {
			site[name] = bytes.Replace(contents, []byte("</head>"), script, 1)
		}
	}
	site[reloadFile], site["sw.js"] = reloadScript, idleServiceWorker
	return &edition{Version: version, files: newHandler(site, earlier), replaced: make(chan struct{})}
}

func (b *watchedBook) update(site files, err error) {
	old := b.current.Load()
	var next *edition
	if err == nil {
		next = newEdition(site, old.files)
	} else {
		next = &edition{Version: old.Version, Problem: err.Error(), files: old.files, replaced: make(chan struct{})}
	}
	if next.Version == old.Version && next.Problem == old.Problem {
		return
	}
	b.current.Store(next)
	close(old.replaced)
	if err == nil {
		b.log.printf("rebuilt the book")
	} else {
		b.log.printf("the book has a fault, so its last good build is still being served:\n%v", err)
	}
}

func (b *watchedBook) has(name string) bool { return b.current.Load().files.has(name) }

func (b *watchedBook) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	if request.URL.Path == buildEvents && request.Method == http.MethodGet {
		b.sendEvents(w, request)
	} else {
		b.current.Load().files.ServeHTTP(w, request)
	}
}

// sendEvents streams the present edition and each later one, as server-sent events.
func (b *watchedBook) sendEvents(w http.ResponseWriter, request *http.Request) {
	w.Header().Set("Content-Type", "text/event-stream")
	w.Header().Set("Cache-Control", "no-store")
	stream := http.NewResponseController(w)
	for {
		e := b.current.Load()
		event, _ := json.Marshal(e) // two strings cannot fail
		// The server's deadlines are for whole requests, and this one lasts as long as the page.
		_, _ = stream.SetReadDeadline(time.Time{}), stream.SetWriteDeadline(time.Now().Add(time.Minute))
		if _, err := fmt.Fprintf(w, "retry: 1000\ndata: %s\n\n", event); err != nil || stream.Flush() != nil {
			return
		}
		_ = stream.SetWriteDeadline(time.Time{})
		select {
		case <-e.replaced:
		case <-request.Context().Done():
			return
		case <-b.stopped:
			return
		}
	}
}
