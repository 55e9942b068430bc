/* The CPU time that Linux's control groups allow this process, as set by `docker run --cpus`,
   a Kubernetes limit or systemd's CPUQuota=. */
#ifndef PFCLI_BASE_CPU_QUOTA_H
#define PFCLI_BASE_CPU_QUOTA_H

#include <stddef.h>

/* The smallest quota of the process's group and those above it, rounded up to whole CPUs, or
   SIZE_MAX if none can be seen. It reads several files. */
size_t cpu_quota_read(void);

#endif
