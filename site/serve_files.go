package site

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"io"
	"mime"
	"net/http"
	"path"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/andybalholm/brotli"

	"github.com/proviso-verify/proviso/site/internal/manifest"
)

// A handler serves a site from memory, by path.
type handler map[string]*resource

type resource struct {
	stored      []byte
	contentType string
	encodings   []encoding // the best first
	caching     string
	digest      string
	// isForeign marks a document of the author's own. It gets no policy, as on a static host.
	isForeign bool
}

// An encoding is a compressed form of a resource, made when it is first wanted.
type encoding struct {
	name        string // as in Content-Encoding
	contentType string
	body        func() []byte
}

// textTypes are the types of the site's own files, all worth compressing. They
// are spelled out because the system's table may lack them or have them wrong.
var textTypes = map[string]string{
	".html":        "text/html; charset=utf-8",
	".css":         "text/css; charset=utf-8",
	".js":          "text/javascript; charset=utf-8",
	".txt":         "text/plain; charset=utf-8",
	".json":        "application/json",
	".xml":         "application/xml",
	".webmanifest": "application/manifest+json",
	".svg":         "image/svg+xml",
	".wasm":        "application/wasm",
}

// newHandler takes over the unchanged files of an earlier handler, if there is
// one, so that they aren't compressed again.
func newHandler(site files, earlier handler) handler {
	h := handler{}
	for name, contents := range site {
		if r := earlier["/"+name]; r != nil && bytes.Equal(r.stored, contents) {
			h["/"+name] = r
			continue
		}
		r := &resource{stored: contents, caching: "no-cache", digest: digest(contents)[:20]}
		if r.contentType = textTypes[path.Ext(name)]; r.contentType != "" {
			r.encodings = []encoding{{"gzip", r.contentType, sync.OnceValue(func() []byte { return withGzip(contents) })}}
		} else if strings.HasSuffix(name, manifest.EngineSuffix) {
			// A browser that undoes the compression itself can compile as it downloads, and keep the result.
			r.contentType = "application/gzip"
			r.encodings = []encoding{
				{"br", textTypes[".wasm"], sync.OnceValue(func() []byte { return gzipToBrotli(contents) })},
				{"gzip", textTypes[".wasm"], func() []byte { return contents }},
			}
		} else {
			r.contentType = cmp.Or(mime.TypeByExtension(path.Ext(name)), http.DetectContentType(contents))
		}
		r.isForeign = (strings.Contains(r.contentType, "html") || strings.Contains(r.contentType, "xml")) && !isGeneratedPage(contents)
		if path.Dir(name) == manifest.Hashed {
			r.caching = "public, max-age=31536000, immutable"
		}
		h["/"+name] = r
	}
	return h
}

// compressEngine spares the first reader the wait for the one large file.
func (h handler) compressEngine() {
	for name, r := range h {
		if strings.HasSuffix(name, manifest.EngineSuffix) {
			r.encodings[0].body()
		}
	}
}

func withGzip(contents []byte) []byte {
	var buffer bytes.Buffer
	writer := gzip.NewWriter(&buffer)
	// Writing to a buffer cannot fail.
	_, _ = writer.Write(contents)
	_ = writer.Close()
	return buffer.Bytes()
}

// gzipToBrotli gives nil if the contents aren't gzip.
func gzipToBrotli(contents []byte) []byte {
	reader, err := gzip.NewReader(bytes.NewReader(contents))
	if err != nil {
		return nil
	}
	var buffer bytes.Buffer
	writer := brotli.NewWriterOptions(&buffer, brotli.WriterOptions{Quality: manifest.EngineBrotliLevel, LGWin: 24})
	if _, err := io.Copy(writer, reader); err != nil || writer.Close() != nil {
		return nil
	}
	return buffer.Bytes()
}

func (h handler) has(name string) bool {
	return h[name] != nil || h[path.Join(name, indexFile)] != nil
}

func (h handler) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	header := w.Header()
	header.Set("Content-Security-Policy", contentSecurityPolicy)
	header.Set("X-Content-Type-Options", "nosniff")
	if request.Method != http.MethodGet && request.Method != http.MethodHead {
		header.Set("Allow", "GET, HEAD")
		http.Error(w, "this site can only be read", http.StatusMethodNotAllowed)
		return
	}
	name := request.URL.Path
	if strings.HasSuffix(name, "/") {
		name += indexFile
	}
	switch {
	case h[name] != nil:
		h[name].send(w, request)
	case h[name+"/"+indexFile] != nil:
		// A page's relative links need the final slash.
		target := *request.URL
		target.Path += "/"
		http.Redirect(w, request, target.RequestURI(), http.StatusFound)
	default:
		header.Set("Content-Type", textTypes[".html"])
		header.Set("Cache-Control", "no-store")
		w.WriteHeader(http.StatusNotFound)
		_, _ = w.Write(h["/"+notFoundFile].stored) // the reader may have gone
	}
}

func (r *resource) send(w http.ResponseWriter, request *http.Request) {
	header := w.Header()
	if r.isForeign {
		header.Del("Content-Security-Policy")
	}
	body, contentType, tag := r.stored, r.contentType, r.digest
	for _, e := range r.encodings {
		header.Set("Vary", "Accept-Encoding")
		if accepts(request.Header.Get("Accept-Encoding"), e.name) && e.body() != nil {
			body, contentType, tag = e.body(), e.contentType, tag+"-"+e.name
			header.Set("Content-Encoding", e.name)
			break
		}
	}
	header.Set("Content-Type", contentType)
	header.Set("Cache-Control", r.caching)
	header.Set("ETag", strconv.Quote(tag))
	http.ServeContent(w, request, "", time.Time{}, bytes.NewReader(body))
}

func accepts(encodings, wanted string) bool {
	for encoding := range strings.SplitSeq(encodings, ",") {
		if name, parameters, err := mime.ParseMediaType(encoding); err == nil && name == wanted {
			weight, err := strconv.ParseFloat(cmp.Or(parameters["q"], "1"), 64)
			return err == nil && weight > 0
		}
	}
	return false
}
