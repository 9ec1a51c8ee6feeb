#pragma once
#ifdef __APPLE_CC__
#include <features.h>
#define NL_CAT_LOCALE 1

__BEGIN_DECLS
typedef struct __nl_cat_d *nl_catd;
nl_catd catopen(const char *, int);
char *catgets(nl_catd, int, int, const char *);
int catclose(nl_catd);
__END_DECLS
#else
#include_next <nl_types.h>
#endif
