/* The environment that a child process gets. */
#ifndef GA_PLATFORM_ENVIRONMENT_H
#define GA_PLATFORM_ENVIRONMENT_H

/* This process's own, and `extra` ("NAME=value") unless that is NULL. MATLAB's folders are taken
 * out of LD_LIBRARY_PATH: the libraries in them, such as its libstdc++ and OpenSSL, do not suit the
 * system's programs. One block to be freed; NULL if there is no memory. */
char **ga_child_environment(const char *extra);

#endif
