// Package shares is the short-link service: one http.Handler, which "proviso
// serve" runs over bbolt and wasm/worker runs over Cloudflare's KV. It stores
// programs and never runs one. The Worker starts afresh for each request, so
// this package does no work at start-up.
package shares

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/big"
	"net/http"
	"net/netip"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/proviso-verify/proviso/site/permalink"
)

// PerMinute is how many shares proviso's own hosts let a client make, by default.
const PerMinute = 120

const (
	// maxBytes is the limit on the body of a request to share.
	maxBytes = 128 << 10
	// probe tells the page that there is a service. A static site has a file there that says otherwise.
	probe = "/api/service.json"
)

// A Service is the handler. Its host must set Store, Wait and Log.
type Service struct {
	Store Store
	// Wait counts a client's request. It gives 0 to allow it, else how long the client must wait.
	Wait func(client string) time.Duration
	// Log is told of failures, whose details are not for clients.
	Log func(message string)
	// Proxies are the networks whose X-Forwarded-For and X-Forwarded-Prefix are believed.
	Proxies []netip.Prefix
	// Lags is whether a new share can take a minute to be seen by every reader of the store.
	Lags bool
}

// Handles reports whether a request's path is one of the service's.
func Handles(path string) bool {
	return path == probe || strings.HasPrefix(path+"/", "/api/shares/") || strings.HasPrefix(path, "/s/")
}

// A refusal is a status, and a reason that is fit to show.
type refusal struct {
	status int
	reason string
}

func notFound(why string) *refusal {
	return &refusal{http.StatusNotFound, "There is no share with this id. " + why}
}

func (s Service) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	header := w.Header()
	header.Set("Content-Security-Policy", securityPolicy())
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Cache-Control", "no-store")
	refused := s.route(w, request)
	switch {
	case refused == nil:
	case strings.HasPrefix(request.URL.Path, "/s/"):
		sendPage(w, refused.status, refusalPage(refused, request.URL.Path))
	default:
		sendJSON(w, refused.status, map[string]string{"error": refused.reason})
	}
}

func (s Service) route(w http.ResponseWriter, request *http.Request) (refused *refusal) {
	// A panic would end the Worker with a bare 500.
	defer func() {
		if cause := recover(); cause != nil {
			s.Log(fmt.Sprint("short links: ", cause))
			refused = &refusal{http.StatusInternalServerError, "The short-link service failed."}
		}
	}()
	path := request.URL.Path
	allowed, method := "GET, HEAD", request.Method
	if path == "/api/shares" {
		allowed = http.MethodPost
	}
	switch {
	case !Handles(path):
		return &refusal{http.StatusNotFound, "There is nothing at this address."}
	case !slices.Contains(strings.Split(allowed, ", "), method):
		w.Header().Set("Allow", allowed)
		return &refusal{http.StatusMethodNotAllowed, "This address takes only " + allowed + "."}
	case method == http.MethodPost:
		return s.create(w, request)
	case path == probe:
		sendJSON(w, http.StatusOK, map[string]bool{"shares": true})
		return nil
	}
	if id, isPage := strings.CutPrefix(path, "/s/"); isPage {
		return s.open(w, request, id)
	}
	return s.fetch(w, strings.TrimPrefix(path, "/api/shares/"))
}

func (s Service) create(w http.ResponseWriter, request *http.Request) *refusal {
	// Otherwise any page on the web could fill the disk of someone who runs "proviso serve".
	if http.NewCrossOriginProtection().Check(request) != nil {
		return &refusal{http.StatusForbidden, "Pages of other sites can't make short links here."}
	}
	body, err := io.ReadAll(http.MaxBytesReader(w, request.Body, maxBytes))
	if wait := s.Wait(clientOf(request, s.Proxies)); wait > 0 {
		seconds := strconv.Itoa(int((wait + time.Second - 1) / time.Second))
		w.Header().Set("Retry-After", seconds)
		return &refusal{http.StatusTooManyRequests, "Too many short links have been made from your address. Try again in " + seconds + " s."}
	}
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return &refusal{http.StatusRequestEntityTooLarge, fmt.Sprintf("This is too large for a short link, whose limit is %d KiB.", maxBytes>>10)}
	}
	var link permalink.Link
	var fragment string
	if err == nil {
		link, err = permalink.Parse(body)
	}
	if err == nil {
		fragment, err = link.Fragment()
	}
	if err != nil {
		return &refusal{http.StatusBadRequest, "This can't be shared: " + err.Error() + "."}
	}
	id := idOf(link)
	if _, err := askStore(func() (string, error) { return "", s.Store.Put(id, fragment) }); err != nil {
		s.Log("cannot store a short link: " + err.Error())
		return &refusal{http.StatusServiceUnavailable, "The server could not store the short link."}
	}
	sendJSON(w, http.StatusOK, map[string]string{"id": id, "url": s.shortURL(request, id)})
	return nil
}

func (s Service) fetch(w http.ResponseWriter, id string) *refusal {
	link, _, refused := s.find(id)
	if refused == nil {
		w.Header().Set("Cache-Control", "public, max-age=31536000, immutable")
		sendJSON(w, http.StatusOK, link)
	}
	return refused
}

func (s Service) open(w http.ResponseWriter, request *http.Request, id string) *refusal {
	link, fragment, refused := s.find(id)
	if refused == nil {
		w.Header().Set("Cache-Control", "public, max-age=3600")
		sendPage(w, http.StatusOK, previewPage(link, fragment, s.shortURL(request, id)))
	}
	return refused
}

func (s Service) find(id string) (link permalink.Link, fragment string, refused *refusal) {
	if !isID(id) {
		return link, "", notFound("Part of the link may have been cut off when it was copied.")
	}
	fragment, err := askStore(func() (string, error) { return s.Store.Get(id) })
	if err == nil && fragment == "" {
		why := "The link is whole, but may be mistyped, or from another site."
		if s.Lags {
			why = "A new link can take a minute or so to work everywhere, so try again shortly."
		}
		return link, "", notFound(why)
	}
	if err == nil {
		link, err = permalink.Decode(fragment)
	}
	if err != nil {
		s.Log("cannot read the short link " + id + ": " + err.Error())
		return link, "", &refusal{http.StatusServiceUnavailable, "The server could not read the short link."}
	}
	return link, fragment, nil
}

// idLength base-62 digits hold 119 bits. KV can't refuse to overwrite a key, so
// it is the length that keeps one share from replacing another.
const idLength = 20

func idOf(link permalink.Link) string {
	sum := sha256.Sum256(link.JSON())
	digits := strings.Repeat("0", idLength) + new(big.Int).SetBytes(sum[:]).Text(62)
	return digits[len(digits)-idLength:]
}

func isID(text string) bool {
	return len(text) == idLength && !strings.ContainsFunc(text, func(c rune) bool {
		return (c < '0' || c > '9') && (c < 'a' || c > 'z') && (c < 'A' || c > 'Z')
	})
}

func (s Service) shortURL(request *http.Request, id string) string {
	scheme := "http"
	if request.TLS != nil || request.URL.Scheme == "https" || request.Header.Get("X-Forwarded-Proto") == "https" {
		scheme = "https"
	}
	return scheme + "://" + cmp.Or(request.URL.Host, request.Host) + pathPrefix(request, s.Proxies) + "/s/" + id
}

func sendJSON(w http.ResponseWriter, status int, value any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(value) // the client may have gone
}
