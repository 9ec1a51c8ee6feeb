package cli

// optplay serve: a plain file server for the built page.

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/optplay/optplay/playground/link"
)

// serve runs until the context ends.
func serve(ctx context.Context, args []string, stdout io.Writer) error {
	flags := flag.NewFlagSet("serve", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	port := flags.Int("port", 8080, "")
	dirs, err := parseAll(flags, args)
	if err != nil {
		return err
	}
	site, err := findSite(dirs)
	if err != nil {
		return err
	}
	listener, err := net.Listen("tcp", "127.0.0.1:"+strconv.Itoa(*port))
	if err != nil {
		return fmt.Errorf("%w\n  try: optplay serve -port 0, which picks a free port", err)
	}
	fmt.Fprintf(stdout, "Serving %s at http://%s/\n", site, listener.Addr())

	server := &http.Server{Handler: siteHandler(site), ReadHeaderTimeout: 10 * time.Second}
	defer context.AfterFunc(ctx, func() { server.Close() })()
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

// findSite gives the directory that was named, or else the one that build.sh puts beside the command.
func findSite(named []string) (string, error) {
	if len(named) > 1 {
		return "", fmt.Errorf("expected one directory, but got %q and %q", named[0], named[1])
	}
	if len(named) == 1 {
		_, err := os.ReadDir(named[0])
		return named[0], err
	}
	command, err := os.Executable()
	if err != nil {
		return "", err
	}
	dir := filepath.Join(filepath.Dir(command), "site")
	if _, err := os.Stat(filepath.Join(dir, "index.html")); err != nil {
		return "", fmt.Errorf("there is no built page in %s\n  try: ./build.sh, or name the page's directory", dir)
	}
	return dir, nil
}

// siteHandler opens the directory for each request, so that a rebuilt page is served at once,
// and follows no link out of it.
func siteHandler(dir string) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if mended, ok := withItsFragment(r.URL); ok {
			w.Header().Set("Location", mended)
			w.WriteHeader(http.StatusFound)
			return
		}
		root, err := os.OpenRoot(dir)
		if err != nil {
			http.NotFound(w, r)
			return
		}
		defer root.Close()
		w.Header().Set("Cache-Control", "no-cache")
		w.Header().Set("Vary", "Origin")
		if origin := r.Header.Get("Origin"); isLocal(origin) {
			w.Header().Set("Access-Control-Allow-Origin", origin)
		}
		if _, err := root.Stat("." + path.Clean(r.URL.Path)); errors.Is(err, syscall.ENAMETOOLONG) {
			http.NotFound(w, r)
			return
		}
		http.FileServerFS(root.FS()).ServeHTTP(w, r)
	})
}

// withItsFragment mends a link whose "#" was escaped, so that the browser sent all of it as a path or a query.
func withItsFragment(address *url.URL) (mended string, ok bool) {
	page, fragment, _ := strings.Cut(address.RequestURI(), "%23")
	if _, err := link.Decode("#" + fragment); errors.Is(err, link.ErrNone) {
		return "", false
	}
	// Two slashes would name another host.
	return "/" + strings.TrimLeft(page, "/") + "#" + fragment, true
}

// isLocal reports whether a page is served from this machine. A preview of someone's docs may use the
// embeds, but no site on the web may read the directory.
func isLocal(origin string) bool {
	address, err := url.Parse(origin)
	return err == nil && (address.Hostname() == "localhost" || net.ParseIP(address.Hostname()).IsLoopback())
}
