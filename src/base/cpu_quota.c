/* cgroups(7) and proc(5) describe the files that are read here. */
#include <config.h>

#include "base/cpu_quota.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/buffer.h"

/* The process's place in the hierarchy that has the cpu controller. */
struct cgroup {
    bool is_version_1;
    struct buffer path;
};

/* The fields of a line of mountinfo. */
struct mount_line {
    struct text root; /* the group that appears at the mount point */
    struct text point;
    struct text type;
    struct text options;
};

static struct text take_field(struct text *rest, uint8_t separator)
{
    struct text field;
    text_split(rest, separator, &field);
    return field;
}

static bool lists_cpu(struct text list)
{
    while (list.size)
        if (text_equal(take_field(&list, ','), text_of("cpu")))
            return true;
    return false;
}

/* A file that cannot be read counts as empty. */
static struct text read_whole(const char *name, struct buffer *content)
{
    content->size = 0;
    FILE *file = fopen(name, "r");
    if (file) {
        while (!feof(file) && !ferror(file)) {
            const size_t got = fread(buffer_reserve(content, BUFSIZ), 1, BUFSIZ, file);
            content->size += got;
        }
        fclose(file);
    }
    return text_of(buffer_string(content));
}

/* Where both versions are in use, the controller belongs to version 1 if that lists it. */
static struct cgroup find_group(struct text lines)
{
    struct cgroup group = {0};
    while (lines.size && !group.is_version_1) {
        struct text line = take_field(&lines, '\n');
        const bool is_version_2 = text_equal(take_field(&line, ':'), text_of("0"));
        group.is_version_1 = lists_cpu(take_field(&line, ':'));
        if (group.is_version_1 || is_version_2) {
            group.path.size = 0;
            buffer_append(&group.path, line);
        }
    }
    return group;
}

static struct mount_line split_mount_line(struct text line)
{
    struct mount_line mount;
    for (int skipped = 0; skipped < 3; skipped++)
        take_field(&line, ' ');
    mount.root = take_field(&line, ' ');
    mount.point = take_field(&line, ' ');
    while (line.size && !text_is_dash(take_field(&line, ' ')))
        continue;
    mount.type = take_field(&line, ' ');
    take_field(&line, ' ');
    mount.options = line;
    return mount;
}

/* A path in mountinfo has a backslash and three octal digits for each blank and backslash. */
static void set_unescaped(struct buffer *buffer, struct text path)
{
    buffer->size = 0;
    for (size_t i = 0; i < path.size; i++) {
        unsigned byte = path.data[i];
        if (byte == '\\' && i + 3 < path.size) {
            byte = 0;
            for (int digit = 0; digit < 3; digit++)
                byte = byte * 8 + (path.data[++i] & 7U);
        }
        buffer_push(buffer, (uint8_t)byte);
    }
}

/* Takes `root` off the front of the path, unless the path lies outside it. A path that starts
   with /.. lies outside the process's cgroup namespace. */
static bool strip_root(struct text *path, struct text root)
{
    while (root.size)
        if (!text_equal(take_field(&root, '/'), take_field(path, '/')))
            return false;
    struct text rest = *path;
    return !text_equal(take_field(&rest, '/'), text_of(".."));
}

static struct text read_setting(struct buffer *folder, const char *name, struct buffer *content)
{
    const size_t size = folder->size;
    buffer_append(folder, text_of(name));
    const struct text setting = read_whole(buffer_string(folder), content);
    folder->size = size;
    return setting;
}

/* A group without a quota has "max" or "-1" in its place. */
static size_t quota_of_folder(struct buffer *folder, bool is_version_1)
{
    struct buffer content = {0};
    size_t quota = 0;
    size_t period = 0;
    struct text rest =
        read_setting(folder, is_version_1 ? "/cpu.cfs_quota_us" : "/cpu.max", &content);
    if (text_take_number(&rest, &quota)) {
        rest = is_version_1 ? read_setting(folder, "/cpu.cfs_period_us", &content)
                            : text_trim_start(rest);
        text_take_number(&rest, &period);
    }
    buffer_free(&content);
    return quota && period ? (quota - 1) / period + 1 : SIZE_MAX;
}

static size_t quota_under_mount(struct mount_line mount, const struct cgroup *group)
{
    if (!text_equal(mount.type, text_of(group->is_version_1 ? "cgroup" : "cgroup2")) ||
        (group->is_version_1 && !lists_cpu(mount.options)))
        return SIZE_MAX;
    size_t quota = SIZE_MAX;
    struct buffer folder = {0};
    struct text path = buffer_text(&group->path);
    set_unescaped(&folder, mount.root);
    if (strip_root(&path, buffer_text(&folder))) {
        set_unescaped(&folder, mount.point);
        quota = quota_of_folder(&folder, group->is_version_1);
        while (path.size) {
            buffer_push(&folder, '/');
            buffer_append(&folder, take_field(&path, '/'));
            quota = min_size(quota, quota_of_folder(&folder, group->is_version_1));
        }
    }
    buffer_free(&folder);
    return quota;
}

size_t cpu_quota_read(void)
{
    size_t quota = SIZE_MAX;
    struct buffer content = {0};
    struct cgroup group = find_group(read_whole("/proc/self/cgroup", &content));
    struct text mounts = read_whole("/proc/self/mountinfo", &content);
    while (group.path.size && mounts.size)
        quota =
            min_size(quota, quota_under_mount(split_mount_line(take_field(&mounts, '\n')), &group));
    buffer_free(&group.path);
    buffer_free(&content);
    return quota;
}
