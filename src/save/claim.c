#include <config.h>

#include "save/claim.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <time.h>
#include <unistd.h>

#include "base/clock.h"
#include "files/io.h"
#include "files/mount.h"
#include "files/path.h"
#include "hash/murmur.h"
#include "save/draft.h"
#include "save/folder.h"

#define CLAIM_NAME ".pfcli-lock"
#define BIN_PREFIX CLAIM_NAME "~"
#define RENEWAL_SECONDS 0.5

enum {
    PATIENCE_SECONDS = 3,
    BIN_WAIT_MILLISECONDS = 1000,
    /* A claim holds the mount and the token, each as 16 hex digits and one more byte. */
    FIELD_SIZE = 17,
    CONTENT_SIZE = 2 * FIELD_SIZE,
};

struct label {
    char string[CONTENT_SIZE + 1];
};

/* A look at a claim. Waiters compare two looks, and so need no clock in common with its holder. */
struct sighting {
    struct label content;
    time_t renewed;
};

static struct label name_claim(const struct claimant *claimant)
{
    struct label name = {CLAIM_NAME};
    if (claimant->is_personal)
        snprintf(name.string, sizeof name.string, CLAIM_NAME ".%u", (unsigned)geteuid());
    return name;
}

/* A user's writers on one mount share this name, so the next of them finds the bin that a killed
   one left. The flock keeps two from using it at once. */
static struct label name_bin(const struct claimant *claimant)
{
    struct label name;
    snprintf(name.string, sizeof name.string, BIN_PREFIX "%016" PRIx64,
             claimant->mount + geteuid());
    return name;
}

struct bin_path {
    char string[PATH_PART_MAX + sizeof "/" CLAIM_NAME];
};

static struct bin_path path_in_bin(const char *bin)
{
    struct bin_path path;
    snprintf(path.string, sizeof path.string, "%s/" CLAIM_NAME, bin);
    return path;
}

static bool try_removing_bin(int folder, const char *bin)
{
    return unlinkat(folder, bin, AT_REMOVEDIR) == 0 || errno == ENOENT || errno == ESTALE;
}

static bool is_not_empty(int cause)
{
    return cause == ENOTEMPTY || cause == EEXIST;
}

/* FUSE and NFS keep a removed file under another name until it is closed, which may lag. */
static bool remove_bin(int folder, const char *bin)
{
    if (!io_remove(folder, path_in_bin(bin).string) && errno != EACCES && errno != ESTALE)
        return false;
    for (int waited = 0; !try_removing_bin(folder, bin); waited++) {
        if (!is_not_empty(errno) || waited == BIN_WAIT_MILLISECONDS)
            return false;
        nanosleep(&(struct timespec){.tv_nsec = 1000 * 1000}, NULL);
    }
    return true;
}

/* A bin that is not empty has been used, and can do no harm. EPERM is for a sticky folder. */
static bool discard_if_bin(int folder, const char *name)
{
    if (!text_starts(text_of(name), BIN_PREFIX))
        return true;
    mount_refresh_name(folder, name);
    const int bin = io_open(folder, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW, 0);
    if (bin >= 0)
        io_close_after(bin, io_remove(bin, CLAIM_NAME));
    return try_removing_bin(folder, name) || is_not_empty(errno) || errno == EPERM ||
           errno == ENOTDIR;
}

static struct label spell_content(const struct claimant *claimant)
{
    struct label content;
    snprintf(content.string, sizeof content.string, "%016" PRIx64 " %016" PRIx64 "\n",
             claimant->mount, claimant->token);
    return content;
}

void claim_begin(struct claimant *claimant, int folder, dev_t device)
{
    struct utsname system = {0};
    uname(&system);
    claimant->mount = murmur_hash(text_of(system.nodename)) ^ (uint64_t)device;

    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    const uint64_t seed[] = {claimant->mount, claimant->token, (uint64_t)getpid(),
                             (uint64_t)now.tv_sec, (uint64_t)now.tv_nsec};
    claimant->token = murmur_hash((struct text){(const uint8_t *)seed, sizeof seed});
    claimant->is_cached = mount_is_cached(folder);
    claimant->is_personal = claimant->has_bin = false;
    claimant->renewed = clock_seconds();
}

/* read_content() and look() fail with errno set, which is ENOENT if there is no claim. */

static bool read_content(const struct claimant *claimant, int folder, struct label *content)
{
    *content = (struct label){0};
    const struct label name = name_claim(claimant);
    if (claimant->is_cached)
        mount_refresh_name(folder, name.string);
    const int file = io_open(folder, name.string, O_RDONLY | O_NOFOLLOW | O_NONBLOCK, 0);
    /* Another user's claim may be closed to this one, and then seems empty. */
    if (file < 0 && (errno == EACCES || errno == ELOOP))
        return true;
    struct stat status;
    struct buffer bytes = {0};
    const bool is_read =
        file >= 0 &&
        io_close_after(file, (!claimant->is_cached || mount_refresh_file(file, &status)) &&
                                 io_fill(file, &bytes, CONTENT_SIZE));
    if (bytes.size)
        memcpy(content->string, bytes.data, bytes.size);
    buffer_free(&bytes);
    if (!is_read && errno == ESTALE)
        errno = ENOENT;
    return is_read;
}

static bool look(const struct claimant *claimant, int folder, struct sighting *sighting)
{
    struct stat status = {0};
    const bool is_seen =
        read_content(claimant, folder, &sighting->content) &&
        fstatat(folder, name_claim(claimant).string, &status, AT_SYMLINK_NOFOLLOW) == 0;
    sighting->renewed = status.st_mtime;
    return is_seen;
}

bool claim_is_absent(const struct claimant *claimant, int folder)
{
    struct sighting sighting;
    struct stat status;
    return !look(claimant, folder, &sighting) && errno == ENOENT &&
           fstatat(folder, name_bin(claimant).string, &status, AT_SYMLINK_NOFOLLOW) != 0;
}

static bool create(const struct claimant *claimant, int folder)
{
    const struct label name = name_claim(claimant);
    const int file = io_open(folder, name.string, O_WRONLY | O_CREAT | O_EXCL, 0666);
    if (file < 0)
        return false;
    /* The claim stays after a failed write if it may have been taken over, as on FUSE and NFS. */
    const bool is_written = io_write(file, text_of(spell_content(claimant).string));
    if (!is_written && (errno == ENOENT || errno == ESTALE))
        return io_close_after(file, false);
    return io_finish_new(folder, name.string, file, is_written);
}

/* The claim is replaced in one step, and stays if the drafts do, so that no writer finds the folder
   free while the last holder can still rename. */
static bool take_over(const struct claimant *claimant, int folder)
{
    const struct label name = name_claim(claimant);
    const struct draft draft = {folder, name.string, claimant->token};
    /* Bins go first, to spare the new claim, and again in case one was made meanwhile. */
    if (!folder_visit(folder, discard_if_bin) ||
        !draft_write(draft, text_of(spell_content(claimant).string), NULL, false))
        return false;
    if (draft_commit(draft, claimant->is_cached))
        return folder_visit(folder, discard_if_bin) && draft_discard_all(folder);
    const int cause = errno;
    draft_discard(draft);
    errno = cause;
    return false;
}

/* A claim from this mount is a dead writer's, since this writer has the flock. But two hosts of one
   name can pass for one mount, so a writer that has lost a claim goes by time alone. */
static bool is_abandoned(const struct claimant *claimant, const struct sighting *sighting,
                         double seconds_unchanged)
{
    return seconds_unchanged >= PATIENCE_SECONDS * (1.0 + claimant->defeats) ||
           (claimant->defeats == 0 &&
            memcmp(sighting->content.string, spell_content(claimant).string, FIELD_SIZE) == 0);
}

/* Whether the folder has not been removed. */
static bool is_present(int folder)
{
    struct stat status;
    return fstat(folder, &status) == 0 && status.st_nlink > 0;
}

static void announce_change(struct claimant *claimant)
{
    if (claimant->before_change)
        claimant->before_change();
    claimant->before_change = NULL;
}

bool claim_take(struct claimant *claimant, int folder, const char *name, struct error *error)
{
    struct folder_wait wait = {0};
    struct sighting last = {0};
    double changed = clock_seconds();
    do {
        struct sighting now;
        const bool is_claimed = look(claimant, folder, &now);
        if (!is_claimed && errno != ENOENT && errno != ESTALE)
            return error_system(error, name, "lock its folder");
        if (now.renewed != last.renewed || strcmp(now.content.string, last.content.string) != 0)
            changed = clock_seconds();
        last = now;
        if (is_claimed && !is_abandoned(claimant, &now, clock_seconds() - changed))
            continue;

        announce_change(claimant);
        if (is_claimed ? take_over(claimant, folder) : create(claimant, folder))
            return true;
        /* In a sticky folder, users can replace neither each other's claims nor their sketches. */
        if (is_claimed && errno == EPERM && !claimant->is_personal)
            claimant->is_personal = true;
        else if (errno != EEXIST && errno != ESTALE && !(errno == ENOENT && is_present(folder)))
            return error_system(error, name, "write in its folder");
    } while (folder_pause(&wait, name, error));
    return false;
}

/* A link costs much less than a new file. */
bool claim_extend(const struct claimant *claimant, int claimed, int folder)
{
    return !claimant->is_personal && linkat(claimed, CLAIM_NAME, folder, CLAIM_NAME, 0) == 0;
}

bool claim_is_renewal_due(struct claimant *claimant)
{
    const double now = clock_seconds();
    if (now - claimant->renewed < RENEWAL_SECONDS)
        return false;
    claimant->renewed = now;
    return true;
}

/* A renewal that fails can only cost the claim, which claim_check() then tells. */
void claim_renew(const struct claimant *claimant, int folder)
{
    utimensat(folder, name_claim(claimant).string, NULL, AT_SYMLINK_NOFOLLOW);
}

bool claim_check(const struct claimant *claimant, int folder, bool *is_held)
{
    struct label content;
    const bool is_claimed = read_content(claimant, folder, &content);
    const bool is_known = is_claimed || errno == ENOENT;
    *is_held = is_claimed && strcmp(content.string, spell_content(claimant).string) == 0;
    return is_known;
}

static bool make_bin(int folder, const char *bin)
{
    return mkdirat(folder, bin, S_IRWXU) == 0 ||
           (errno == EEXIST && remove_bin(folder, bin) && mkdirat(folder, bin, S_IRWXU) == 0);
}

/* Fails with ENOENT or ESTALE if a successor has removed the bin. */
static bool move_to_bin(const struct claimant *claimant, int folder, const char *bin)
{
    const struct label name = name_claim(claimant);
    const struct bin_path inside = path_in_bin(bin);
    if (renameat(folder, name.string, folder, inside.string) == 0)
        return true;
    /* A umask such as 177 has closed the bin to its maker. */
    return errno == EACCES && fchmodat(folder, bin, S_IRWXU, 0) == 0 &&
           renameat(folder, name.string, folder, inside.string) == 0;
}

/* Moving a bin costs much less than removing it and making another. It must arrive empty, or a
   successor would leave it in place. That is certain only if this writer removes the claim. */
static bool pass_bin_on(int folder, const char *bin, int next)
{
    return unlinkat(folder, path_in_bin(bin).string, 0) == 0 &&
           renameat(folder, bin, next, bin) == 0;
}

bool claim_release(struct claimant *claimant, int folder, int next)
{
    const struct label bin = name_bin(claimant);
    if (!claimant->has_bin && !make_bin(folder, bin.string))
        return false;
    bool is_held;
    const bool is_released = claim_check(claimant, folder, &is_held) &&
                             (!is_held || move_to_bin(claimant, folder, bin.string) ||
                              errno == ENOENT || errno == ESTALE);
    const int cause = errno;
    const bool may_pass = next >= 0 && !claimant->is_cached;
    claimant->has_bin = may_pass && pass_bin_on(folder, bin.string, next);
    /* A bin may be unable to move for many harmless reasons, but a failing disk is none of them. */
    const bool has_disk_failed = may_pass && !claimant->has_bin && errno == EIO;
    if (!claimant->has_bin && !remove_bin(folder, bin.string))
        return false;
    errno = has_disk_failed ? EIO : cause;
    return is_released && !has_disk_failed;
}
