#include "runner/supervisor/process.h"

#include "core/clock.h"
#include "core/memory.h"
#include "core/text.h"
#include "runner/supervisor/interrupt.h"
#include "runner/worker/eager.h"
#include "runner/worker/worker.h"

#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { LONGEST_REPLY = 1 << 30, GRACE_SECONDS = 2, SUSPENDED_SECONDS = 1, COPY_SECONDS = 10 };
enum { SNAPSHOT_SOCKET = WORKER_CHANNEL + 1 };

/* Google Benchmark reads its settings as it loads, before a worker could overrule them. */
static bool steers_google_benchmark(const char *variable) {
    static const char pattern[] =
        "BENCHMARK_@(COLOR|CONTEXT|COUNTERS_TABULAR|DRY_RUN|ENABLE_RANDOM_INTERLEAVING|FILTER|"
        "FORMAT|"
        "LIST_TESTS|MIN_TIME|MIN_WARMUP_TIME|OUT|OUT_FORMAT|PERF_COUNTERS|REPETITIONS|TIME_UNIT|"
        "*_AGGREGATES_ONLY)=*";
    return fnmatch(pattern, variable, FNM_EXTMATCH) == 0;
}

static char **environment_with(const char *const *settings) {
    size_t inherited = 0;
    size_t added = 0;
    while (environ[inherited] != NULL) {
        inherited++;
    }
    while (settings[added] != NULL) {
        added++;
    }
    char **merged = memory_array(inherited + added + 1, sizeof *merged);
    for (size_t i = 0, kept = 0; i < inherited; i++) {
        if (!steers_google_benchmark(environ[i])) {
            merged[kept++] = environ[i];
        }
    }
    for (size_t i = 0; i < added; i++) {
        bool forced = settings[i][0] == '!';
        char *setting = (char *)settings[i] + forced;
        size_t place = 0;
        while (merged[place] != NULL &&
               strncmp(merged[place], setting, strcspn(setting, "=") + 1) != 0) {
            place++;
        }
        merged[place] = forced || merged[place] == NULL ? setting : merged[place];
    }
    return merged;
}

/* Runs between fork and exec, so it calls nothing that allocates. Returns only on failure. */
static void become_worker(const char *const *arguments, char **environment, int channel,
                          int printed, int snapshot, bool attached, pid_t parent) {
    /* Above the descriptors that are about to be replaced. */
    channel = fcntl(channel, F_DUPFD_CLOEXEC, SNAPSHOT_SOCKET + 1);
    printed = fcntl(printed, F_DUPFD_CLOEXEC, SNAPSHOT_SOCKET + 1);
    snapshot = snapshot >= 0 ? fcntl(snapshot, F_DUPFD_CLOEXEC, SNAPSHOT_SOCKET + 1) : -1;
    int nothing = open("/dev/null", O_RDONLY);
    signal(SIGPIPE, SIG_DFL);
    /* A crash is an ordinary result here, and its core would be gigabytes. */
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    bool placed =
        attached ||
        (printed >= 0 && nothing >= 0 && setpgid(0, 0) == 0 && dup2(nothing, STDIN_FILENO) >= 0 &&
         dup2(printed, STDOUT_FILENO) >= 0 && dup2(printed, STDERR_FILENO) >= 0);
    if (placed && channel >= 0 && prctl(PR_SET_PDEATHSIG, SIGKILL) == 0 && getppid() == parent &&
        dup2(channel, WORKER_CHANNEL) >= 0 &&
        (snapshot < 0 || dup2(snapshot, SNAPSHOT_SOCKET) >= 0)) {
        execvpe(arguments[0], (char *const *)arguments, environment);
    }
}

static void close_all(const int *descriptors, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (descriptors[i] >= 0) {
            close(descriptors[i]);
        }
    }
}

static bool plumb(int channel[2], int printed[2]) {
    return socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, channel) == 0 &&
           pipe2(printed, O_CLOEXEC) == 0 && fcntl(printed[0], F_SETFL, O_NONBLOCK) == 0;
}

/* A worker is killed when we die, but not what it started, such as the real worker under a
 * sanitizer. So we hold both ends of a pipe, and the kernel kills its group when either closes. */
static void tie_group_to_us(process *child) {
    child->lifeline[0] = child->lifeline[1] = -1;
    if (child->attached || pipe2(child->lifeline, O_CLOEXEC) != 0) {
        return;
    }
    for (size_t end = 0; end < 2; end++) {
        fcntl(child->lifeline[end], F_SETOWN, -child->id);
        fcntl(child->lifeline[end], F_SETSIG, SIGKILL);
        fcntl(child->lifeline[end], F_SETFL, O_ASYNC);
    }
}

bool process_start(process *child, const char *const *arguments, const char *const *settings,
                   int *snapshot, problem *why) {
    int channel[2] = {-1, -1};
    int printed[2] = {-1, -1};
    int failure[2] = {-1, -1}; /* carries errno back from a failed exec */
    int copies[2] = {-1, -1};
    char **environment = environment_with(settings);
    pid_t parent = getpid();
    if (snapshot != NULL) {
        /* A copy makes itself an orphan, and so becomes a child like any other worker. */
        prctl(PR_SET_CHILD_SUBREAPER, 1);
    }
    bool plumbed =
        plumb(channel, printed) && pipe2(failure, O_CLOEXEC) == 0 &&
        (snapshot == NULL || socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, copies) == 0);
    pid_t id = plumbed ? fork() : -1;
    if (id == 0) {
        become_worker(arguments, environment, channel[1], printed[1], copies[1], child->attached,
                      parent);
        _exit(write(failure[1], &errno, sizeof errno) > 0 ? 127 : 126);
    }
    int error = id < 0 ? errno : 0;
    free(environment);
    close_all((int[]){channel[1], printed[1], failure[1], copies[1]}, 4);
    if (id > 0 && TEMP_FAILURE_RETRY(read(failure[0], &error, sizeof error)) > 0) {
        waitpid(id, NULL, 0);
    }
    close_all(failure, 1);
    if (error != 0) {
        close_all((int[]){channel[0], printed[0], copies[0]}, 3);
        return problem_environment(why, "cannot start %s: %s", arguments[0], strerror(error));
    }
    if (snapshot != NULL) {
        *snapshot = copies[0];
    }
    *child = (process){
        .id = id, .channel = channel[0], .printed = printed[0], .attached = child->attached};
    tie_group_to_us(child);
    return true;
}

/* Sends our process id with the copy's channel and output, and gives the copy's id or 0. */
static pid_t ask_for_copy(int snapshot, const int descriptors[2]) {
    char number[32] = "";
    _Alignas(struct cmsghdr) char control[CMSG_SPACE(2 * sizeof(int))] = {0};
    struct iovec said = {number, (size_t)snprintf(number, sizeof number, "%d", getpid())};
    struct msghdr message = {.msg_iov = &said,
                             .msg_iovlen = 1,
                             .msg_control = control,
                             .msg_controllen = sizeof control};
    struct cmsghdr *rights = CMSG_FIRSTHDR(&message);
    *rights = (struct cmsghdr){
        .cmsg_len = CMSG_LEN(2 * sizeof(int)), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS};
    memcpy(CMSG_DATA(rights), descriptors, 2 * sizeof(int));
    char reply[32] = "";
    bool answered = sendmsg(snapshot, &message, MSG_NOSIGNAL) > 0 &&
                    TEMP_FAILURE_RETRY(
                        poll(&(struct pollfd){snapshot, POLLIN, 0}, 1, 1000 * COPY_SECONDS)) > 0 &&
                    recv(snapshot, reply, sizeof reply - 1, MSG_DONTWAIT) > 0;
    return answered ? (pid_t)strtol(reply, NULL, 10) : 0;
}

bool process_start_copy(process *child, int snapshot) {
    int channel[2] = {-1, -1};
    int printed[2] = {-1, -1};
    pid_t id =
        plumb(channel, printed) ? ask_for_copy(snapshot, (int[]){channel[1], printed[1]}) : 0;
    close_all((int[]){channel[1], printed[1]}, 2);
    /* The number comes from a target's process, and is one that we will send signals to. */
    if (id <= 1 || waitid(P_PID, (id_t)id, &(siginfo_t){0}, WEXITED | WNOHANG | WNOWAIT) != 0) {
        close_all((int[]){channel[0], printed[0]}, 2);
        return false;
    }
    *child = (process){.id = id, .channel = channel[0], .printed = printed[0]};
    tie_group_to_us(child);
    return true;
}

/* Takes what is waiting, up to a pipe's worth, so that a flood cannot starve the deadline. */
static void keep_output(process *child) {
    for (int reads = 0; reads < 32 && child->printed >= 0; reads++) {
        char piece[PROCESS_OUTPUT_KEPT];
        ssize_t count = read(child->printed, piece, sizeof piece);
        if (count == 0) {
            close(child->printed);
            child->printed = -1;
        }
        if (count <= 0) {
            return;
        }
        size_t room = PROCESS_OUTPUT_KEPT - (size_t)count;
        size_t kept = child->output_length < room ? child->output_length : room;
        memmove(child->output, child->output + child->output_length - kept, kept);
        for (ssize_t i = 0; i < count; i++) {
            child->output[kept++] = (char)(piece[i] != '\0' ? piece[i] : ' ');
        }
        child->output[kept] = '\0';
        child->output_length = kept;
    }
}

static bool has_ended(const process *child) {
    siginfo_t about = {0};
    return waitid(P_PID, (id_t)child->id, &about, WEXITED | WNOHANG | WNOWAIT) != 0 ||
           about.si_pid != 0;
}

void process_hang_up(process *child) {
    if (child->id != 0) {
        shutdown(child->channel, SHUT_RDWR);
    }
}

void process_stop(process *child, double grace) {
    if (child->id == 0) {
        return;
    }
    process_hang_up(child);
    if (child->attached) {
        TEMP_FAILURE_RETRY(waitid(P_PID, (id_t)child->id, &(siginfo_t){0}, WEXITED | WNOWAIT));
    }
    for (double deadline = clock_seconds() + grace;
         !has_ended(child) && clock_seconds() < deadline;) {
        keep_output(child);
        usleep(500);
    }
    kill(-child->id, SIGKILL);
    kill(child->id, SIGKILL);
    TEMP_FAILURE_RETRY(waitpid(child->id, &child->wait_status, 0));
    keep_output(child);
    close_all((int[]){child->channel, child->printed, child->lifeline[0], child->lifeline[1]}, 4);
    child->id = 0;
}

/* Moves bytes both ways until a whole line has come. */
static exchange_end converse(process *child, const char *unsent, double deadline, text *received) {
    size_t remaining = strlen(unsent);
    double awake = clock_seconds();
    while (received->length == 0 || received->data[received->length - 1] != '\n') {
        /* Time in which the whole job was suspended, as a scheduler may do, is no hang. */
        double gap = clock_seconds() - awake;
        awake += gap;
        deadline += gap > SUSPENDED_SECONDS ? gap : 0;
        if (interrupt_arrived()) {
            deadline = fmin(deadline, clock_seconds() + GRACE_SECONDS);
        }
        double left = deadline - awake;
        struct pollfd watched[] = {{child->channel, remaining > 0 ? POLLIN | POLLOUT : POLLIN, 0},
                                   {child->printed, POLLIN, 0}};
        eager_poll(watched, 2);
        poll(watched, 2, (int)ceil(1e3 * fmin(fmax(left, 0), 0.25)));
        keep_output(child);
        if (watched[0].revents & POLLOUT) {
            ssize_t sent = send(child->channel, unsent, remaining, MSG_NOSIGNAL | MSG_DONTWAIT);
            unsent += sent > 0 ? sent : 0;
            remaining -= sent > 0 ? (size_t)sent : 0;
        }
        char piece[1 << 16];
        ssize_t count = recv(child->channel, piece, sizeof piece, MSG_DONTWAIT);
        if (count > 0 && received->length < LONGEST_REPLY) {
            text_add_bytes(received, piece, (size_t)count);
        } else if (count > 0) {
            return EXCHANGE_GARBLED;
        } else if (count == 0 || (errno != EAGAIN && errno != EINTR) ||
                   (watched[0].revents == 0 && has_ended(child))) {
            /* A child that the target forked can keep the channel open after the worker's death. */
            return EXCHANGE_DIED;
        } else if (left <= 0) {
            return EXCHANGE_TIMED_OUT;
        }
    }
    return EXCHANGE_REPLIED;
}

static char *line_of(const json_t *request) {
    char *written = json_dumps(request, JSON_COMPACT);
    char *line = text_format("%s\n", written != NULL ? written : "{}");
    free(written);
    return line;
}

void process_send_ahead(process *child, const json_t *request) {
    char *line = line_of(request);
    /* If this fails the process has died, which the exchange will find. */
    TEMP_FAILURE_RETRY(send(child->channel, line, strlen(line), MSG_NOSIGNAL));
    free(line);
}

exchange_end process_exchange(process *child, const json_t *request, double seconds,
                              json_t **reply) {
    char *line = request != NULL ? line_of(request) : text_copy("");
    text received = {0};
    child->output_length = 0;
    child->output[0] = '\0';
    exchange_end end =
        converse(child, line, child->attached ? INFINITY : clock_seconds() + seconds, &received);
    keep_output(child);
    *reply = end == EXCHANGE_REPLIED ? json_loadb(received.data, received.length, 0, NULL) : NULL;
    if (end == EXCHANGE_REPLIED && !json_is_object(*reply)) {
        json_decref(*reply);
        *reply = NULL;
        end = EXCHANGE_GARBLED;
    }
    if (end != EXCHANGE_REPLIED) {
        /* A dying process closes its channel first, and its own status is the one to report. */
        process_stop(child, end == EXCHANGE_DIED ? 10 : 0);
    }
    free(received.data);
    free(line);
    return end;
}
