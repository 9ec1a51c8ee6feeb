// Package combine holds the passes that rewrite a few instructions at a time.
package combine
