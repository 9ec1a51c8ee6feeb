package analysis

// Scratch returns the cache's one T, which starts as the zero value. It is for what a package keeps from one function or
// pass to the next: room to work in, or records that check themselves against the IR. The cache never drops it.
func Scratch[T any](c *Cache) *T {
	for _, kept := range c.scratch {
		if t, ok := kept.(*T); ok {
			return t
		}
	}
	t := new(T)
	c.scratch = append(c.scratch, t)
	return t
}
