/* Merges sketches into files, so that neither a crash nor another writer loses anything. */
#ifndef PFCLI_SAVE_SAVE_H
#define PFCLI_SAVE_SAVE_H

#include "base/error.h"
#include "save/join.h"

/* What goes into one file. */
struct save_item {
    const char *name;
    const struct group *const *groups;
    size_t group_count;
    size_t key_start; /* bytes of each key that the name stands for; the rest stay in the file */
    bool is_saved;    /* set by save_files() */
};

/* Is shown, under the lock, the bytes that a file has and those that it is to have. If the save
   succeeds, each file holds the `after` of the last call with its name. */
struct save_witness {
    void (*see)(void *context, const char *name, struct text before, struct text after);
    void *context;
};

/* For a save that makes a file anew of its own content, as `merge --replace -o FILE FILE` does.
   revise() is shown that content under the lock, perhaps more than once, and sets the item's groups
   and the rule. */
struct save_reviser {
    bool (*revise)(void *context, const struct old_content *old, struct save_item *item,
                   struct join_rule *rule, struct error *error);
    void *context;
};

struct save {
    struct join_rule rule;
    unsigned threads; /* -j, or 0 */
    bool make_folders;
    bool keep_going; /* save what can be saved, and then fail with the first error */

    /* Called once, if set, when the first folder is about to change. */
    void (*before_commit)(void);

    struct save_witness witness; /* or all zero */
    struct save_reviser reviser; /* or all zero */

    struct sketch *total; /* if set, gains what the files hold afterwards */
    size_t changed;       /* counts the files that were replaced */
    size_t folded;        /* of those, the ones that are coarser than was asked for */
    bool has_failed;
    size_t thread_count; /* as save_files() has chosen */
};

/* Makes `description`, which is all zero at first, cover the item's elements too. */
void save_item_describe(const struct save_item *item, struct sketch_description *description);

/* Whether each of the save's threads has the memory to hold a file as large as this one. */
bool save_suits_thread(const struct save *save, int folder, const char *path);

/* Describes the file in `old`, which is then to be freed. Fails if no save to it could succeed. */
bool save_examine_file(const char *name, struct old_content *old, struct error *error);

/* Fails if elements with this tag could not be saved to the file. Changes nothing. */
bool save_check_file(const char *name, const struct join_rule *rule, const struct tag *tag,
                     struct joined *joined, struct error *error);

/* The same for the files that a slotted name names, as far as can be told without keys. */
bool save_check_slotted(const char *slotted, struct error *error);

/* Every file is validated before the first is replaced, and each is replaced atomically. Items
   whose names lead to one file are united. After a failure, trying again is harmless. */
bool save_files(struct save *save, struct save_item *items, size_t count, struct error *error);

#endif
