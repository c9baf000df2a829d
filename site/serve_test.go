package site

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/andybalholm/brotli"
)

var served = files{
	"index.html":              []byte("home"),
	"play/index.html":         []byte("play"),
	"proviso.js":              []byte("script"),
	"assets/engine-A.wasm.gz": withGzip([]byte("wasm")),
	"assets/font-A.woff2":     []byte("wOF2"),
	notFoundFile:              []byte("missing"),
}

func TestResponses(t *testing.T) {
	const forEver = "public, max-age=31536000, immutable"
	h := newHandler(served, nil)
	for _, c := range []struct {
		request, sent string
		status        int
		header, want  string
	}{
		{"GET /", "", 200, "Cache-Control", "no-cache"},
		{"GET /proviso.js", "", 200, "Content-Security-Policy", contentSecurityPolicy},
		{"GET /proviso.js", "", 200, "Cache-Control", "no-cache"},
		{"GET /assets/engine-A.wasm.gz", "", 200, "Cache-Control", forEver},
		{"GET /assets/engine-A.wasm.gz", "", 200, "Content-Encoding", ""},
		{"GET /assets/engine-A.wasm.gz", "", 200, "Vary", "Accept-Encoding"},
		{"HEAD /assets/engine-A.wasm.gz", "Accept-Encoding: gzip", 200, "Content-Type", "application/wasm"},
		{"GET /assets/engine-A.wasm.gz", "Accept-Encoding: br;q=0, gzip;q=0.5", 200, "Content-Encoding", "gzip"},
		{"GET /assets/engine-A.wasm.gz", "Accept-Encoding: gzip, br", 200, "Content-Encoding", "br"},
		{"GET /assets/engine-A.wasm.gz", "", 200, "Content-Type", "application/gzip"},
		{"GET /assets/engine-A.wasm.gz", "Accept-Encoding: gzip;q=0", 200, "Content-Encoding", ""},
		{"GET /assets/font-A.woff2", "Accept-Encoding: gzip", 200, "Content-Encoding", ""},
		{"GET /play/", `If-None-Match: "` + digest([]byte("play"))[:20] + `"`, 304, "Cache-Control", "no-cache"},
		{"GET /play?a=b", "", 302, "Location", "/play/?a=b"},
		{"GET /assets/engine-B.wasm.gz", "", 404, "Cache-Control", "no-store"},
		{"GET /../go.mod", "", 404, "Content-Type", "text/html; charset=utf-8"},
		{"POST /", "", 405, "Allow", "GET, HEAD"},
	} {
		method, target, _ := strings.Cut(c.request, " ")
		request := httptest.NewRequest(method, target, nil)
		if name, value, found := strings.Cut(c.sent, ": "); found {
			request.Header.Set(name, value)
		}
		response := httptest.NewRecorder()
		h.ServeHTTP(response, request)
		if got := response.Header().Get(c.header); response.Code != c.status || got != c.want {
			t.Errorf("%s (%s): got %d with %s %q, want %d with %q", c.request, c.sent, response.Code, c.header, got, c.status, c.want)
		}
	}
}

func TestEngineIsSentAsBrotli(t *testing.T) {
	request, response := httptest.NewRequest("GET", "/assets/engine-A.wasm.gz", nil), httptest.NewRecorder()
	request.Header.Set("Accept-Encoding", "br")
	newHandler(served, nil).ServeHTTP(response, request)
	if body, err := io.ReadAll(brotli.NewReader(response.Body)); err != nil || string(body) != "wasm" {
		t.Errorf("got %q, %v", body, err)
	}
}

func TestServesOnLoopbackUntilCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var body []byte
	must(t, serve(ctx, ServeOptions{Addr: ":0", Data: t.TempDir(), Ready: func(url string) {
		defer cancel()
		if !strings.HasPrefix(url, "http://127.0.0.1:") {
			t.Fatalf("it serves at %s", url)
		}
		response, err := http.Get(url + "play")
		must(t, err)
		body, err = io.ReadAll(response.Body)
		must(t, err)
		must(t, response.Body.Close())
		if !response.Uncompressed {
			t.Error("the page came uncompressed")
		}
	}}, func() (files, error) { return served, nil }))
	if string(body) != "play" {
		t.Errorf("got %q", body)
	}
}
