package cli

import (
	"bufio"
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestServe(t *testing.T) {
	dir := t.TempDir()
	site := filepath.Join(dir, "site")
	for _, err := range []error{
		os.Mkdir(site, 0o777),
		os.WriteFile(filepath.Join(site, "index.html"), []byte("<p>page"), 0o666),
		os.WriteFile(filepath.Join(site, "engine.wasm"), []byte("\x00asm"), 0o666),
		os.WriteFile(filepath.Join(dir, "outside"), []byte("private"), 0o666),
		os.Symlink("../outside", filepath.Join(site, "link")),
	} {
		if err != nil {
			t.Fatal(err)
		}
	}

	ctx, stop := context.WithCancel(t.Context())
	announcements, stdout := io.Pipe()
	stopped := make(chan error)
	go func() {
		err := serve(ctx, []string{site, "-port", "0"}, stdout)
		stdout.CloseWithError(err)
		stopped <- err
	}()
	line, err := bufio.NewReader(announcements).ReadString('\n')
	_, url, _ := strings.Cut(strings.TrimSpace(line), " at ")
	if !strings.HasPrefix(url, "http://127.0.0.1:") {
		t.Fatalf("announced %q, %v", line, err)
	}

	get := func(path string) (contentType, body string) {
		response, err := http.Get(url + path)
		if err != nil {
			t.Fatal(err)
		}
		defer response.Body.Close()
		data, _ := io.ReadAll(response.Body)
		return response.Header.Get("Content-Type"), string(data)
	}
	if _, body := get(""); body != "<p>page" {
		t.Errorf("the page is %q", body)
	}
	if contentType, _ := get("engine.wasm"); contentType != "application/wasm" {
		t.Errorf("wasm is served as %s", contentType)
	}
	if _, body := get("link"); body == "private" {
		t.Error("a link led out of the site")
	}

	stop()
	if err := <-stopped; err != nil {
		t.Error(err)
	}
}

func TestALinkWhoseHashWasEscapedIsMended(t *testing.T) {
	long := strings.Repeat("A", 5000)
	for path, want := range map[string]string{
		"/%23v1=" + long:                 "/#v1=" + long,
		"/site/%23v1%3D" + long:          "/site/#v1%3D" + long,
		"/?lesson=ssa%23ir=a&passes=b":   "/?lesson=ssa#ir=a&passes=b",
		"//example.org/embed.html%23v1=": "/example.org/embed.html#v1=",
		"/" + long:                       "",
		"/a%23b":                         "",
	} {
		response, status := httptest.NewRecorder(), http.StatusFound
		if want == "" {
			status = http.StatusNotFound
		}
		siteHandler(t.TempDir()).ServeHTTP(response, httptest.NewRequest("GET", path, nil))
		if got := response.Header().Get("Location"); got != want || response.Code != status {
			t.Errorf("%.40s is answered with %d, %.40s", path, response.Code, got)
		}
	}
}

func TestOnlyLocalPagesMayReadTheSite(t *testing.T) {
	for origin, allowed := range map[string]bool{
		"http://localhost:4000": true, "http://127.0.0.1:3000": true, "http://[::1]": true,
		"https://example.com": false, "http://localhost.example.com": false, "null": false,
	} {
		request, response := httptest.NewRequest("GET", "/", nil), httptest.NewRecorder()
		request.Header.Set("Origin", origin)
		siteHandler(t.TempDir()).ServeHTTP(response, request)
		if got := response.Header().Get("Access-Control-Allow-Origin"); (got != "") != allowed {
			t.Errorf("%s is answered with %q", origin, got)
		}
	}
}
