#include "platform/folder.h"

#include <dirent.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

enum { OPEN_FOLDERS = 16 };

char *ga_path_in(const char *folder, const char *name, char path[GA_PATH_SIZE])
{
    if (snprintf(path, GA_PATH_SIZE, "%s/%s", folder, name) >= GA_PATH_SIZE)
        path[0] = '\0';
    return path;
}

bool ga_folder_make_new(const char *parent, char path[GA_PATH_SIZE])
{
    const char *temporary = getenv("TMPDIR");
    if (!parent)
        parent = temporary && temporary[0] == '/' ? temporary : "/tmp";
    ga_user_make_folders(ga_path_in(parent, "gpuarith-XXXXXX", path));
    return mkdtemp(path) != NULL;
}

static int remove_entry(const char *path, const struct stat *file, int kind, struct FTW *place)
{
    (void)file, (void)kind, (void)place;
    (void)remove(path);
    return 0;
}

void ga_folder_remove(const char *path)
{
    nftw(path, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}

/* Gives how many there are, and the path of the one that was touched first. */
static int find_oldest(const char *path, char oldest[GA_PATH_SIZE])
{
    DIR *folder = opendir(path);
    time_t first = 0;
    int count = 0;
    for (const struct dirent *entry = NULL; folder && (entry = readdir(folder));) {
        struct stat file;
        if (entry->d_name[0] == '.' || lstat(GA_PATH_IN(path, entry->d_name), &file) != 0)
            continue;
        if (count++ == 0 || file.st_mtime < first) {
            first = file.st_mtime;
            ga_path_in(path, entry->d_name, oldest);
        }
    }
    if (folder)
        closedir(folder);
    return count;
}

void ga_folder_prune(const char *path, int kept)
{
    char oldest[GA_PATH_SIZE];
    for (int more = find_oldest(path, oldest) - kept; more > 0; more--) {
        ga_folder_remove(oldest);
        find_oldest(path, oldest);
    }
}

void ga_folder_touch(const char *path)
{
    utimensat(AT_FDCWD, path, NULL, 0);
}

bool ga_folder_resolve(const char *path, char resolved[GA_PATH_SIZE])
{
    struct stat file;
    return realpath(path, resolved) && stat(resolved, &file) == 0 && S_ISDIR(file.st_mode);
}

bool ga_file_put(char *path, const void *bytes, size_t size)
{
    ga_user_make_folders(path);
    FILE *file = fopen(path, "wbe");
    const bool is_written = file && fwrite(bytes, 1, size, file) == size;
    return file && fclose(file) == 0 && is_written;
}

int64_t ga_file_size(const char *path)
{
    struct stat file;
    return stat(path, &file) == 0 ? file.st_size : -1;
}

char *ga_file_get(const char *path, size_t most, size_t *size)
{
    const int64_t whole = ga_file_size(path);
    const size_t wanted = (uint64_t)whole < most ? (size_t)whole : most;
    FILE *file = whole >= 0 ? fopen(path, "rbe") : NULL;
    char *bytes = file ? calloc(wanted + 1, 1) : NULL;
    const size_t got = bytes ? fread(bytes, 1, wanted, file) : 0;
    if (size)
        *size = got;
    if (file)
        (void)fclose(file);
    return bytes;
}

int ga_file_open(const char *path, bool for_writing)
{
    return open(path, O_CLOEXEC | (for_writing ? O_WRONLY | O_CREAT | O_TRUNC : O_RDONLY),
                S_IRUSR | S_IWUSR);
}
