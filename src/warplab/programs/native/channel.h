// The program's end of its link to the simulator. child.py is the other.
#pragma once
#include <errno.h>
#include <execinfo.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <ucontext.h>
#include <unistd.h>
#include <unwind.h>

#include "heap.h"

namespace warplab {

constexpr int MOST_ARGUMENTS = 40, MOST_FRAMES = 48;

struct Request {
    char name[64];
    uint64_t thread, arguments[MOST_ARGUMENTS];
    void* frames[MOST_FRAMES];
};

enum Verb : uint64_t { RETURN, READ, WRITE, MAP, UNMAP, PROTECT, PRINT, FIND_BLOCK, FIND_FRAME };
struct Command {
    uint64_t verb, address, size, extra;
};

static int link_socket = -1, transfer_file, pages_file;
static pthread_mutex_t turn = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;

static void print(size_t size) {
    char text[4096];
    for (size_t done = 0; done < size;) {
        ssize_t count = pread(transfer_file, text, size - done < sizeof text ? size - done : sizeof text, done);
        if (count <= 0) break;
        done += fwrite(text, 1, count, stdout);
    }
}

// From an address on this thread's stack to the end of its function's variables.
static Block rest_of_frame(uint64_t address) {
    Block rest = {address, 0};
    auto visit = [](_Unwind_Context* frame, void* data) {
        Block& rest = *(Block*)data;
        if (_Unwind_GetCFA(frame) <= rest.start) return _URC_NO_REASON;
        rest.size = _Unwind_GetCFA(frame) - rest.start;
        return _URC_END_OF_STACK;
    };
    if (address > (uint64_t)&rest) _Unwind_Backtrace(visit, &rest);
    return rest;
}

// Memory moves through a file, so that a bad address gives a short count and no crash.
static Block obey(const Command& command) {
    void* address = (void*)command.address;
    switch (command.verb) {
    case READ: return {0, (uint64_t)pwrite(transfer_file, address, command.size, 0)};
    case WRITE: return {0, (uint64_t)pread(transfer_file, address, command.size, 0)};
    case MAP: {
        void* got = mmap(address, command.size, PROT_READ | PROT_WRITE, MAP_SHARED, pages_file, command.extra);
        if (got != address && got != MAP_FAILED) munmap(got, command.size);
        return {(uint64_t)got, command.size};
    }
    case UNMAP: munmap(address, command.size); break;
    case PROTECT: mprotect(address, command.size, command.extra); break;
    case PRINT: print(command.size); break;
    case FIND_BLOCK: return block_around(command.address);
    case FIND_FRAME: return rest_of_frame(command.address);
    }
    return {};
}

static void connect();

// Serves the simulator until it gives the call's result.
static uint64_t ask(const char* name, Request& request, void* exact_frame = nullptr) {
    int saved = errno;
    pthread_mutex_lock(&turn);
    if (link_socket < 0) connect();
    strncpy(request.name, name, sizeof request.name - 1);
    request.thread = (uint64_t)pthread_self();
    // A frame is where a call returns to, which may be on the next line.
    for (int count = backtrace(request.frames, MOST_FRAMES), i = 0; i < count; ++i) {
        if (request.frames[i] != exact_frame) request.frames[i] = (char*)request.frames[i] - 1;
    }
    send(link_socket, &request, sizeof request, MSG_NOSIGNAL);
    Command command;
    while (true) {
        ssize_t count = TEMP_FAILURE_RETRY(recv(link_socket, &command, sizeof command, MSG_WAITALL));
        if (count != sizeof command) _exit(EXIT_FAILURE);
        if (command.verb == RETURN) break;
        Block reply = obey(command);
        send(link_socket, &reply, sizeof reply, MSG_NOSIGNAL);
    }
    pthread_mutex_unlock(&turn);
    errno = saved;
    return command.address;
}

template <typename... Words>
static uint64_t call(const char* name, Words... words) {
    Request request = {{}, 0, {(uint64_t)words...}, {}};
    return ask(name, request);
}

// The simulator may have caused the fault, by guarding pages, and then lets the program go on.
static void on_signal(int number, siginfo_t* info, void* context) {
    Request request = {{}, 0, {(uint64_t)number, (uint64_t)info->si_addr}, {}};
    mcontext_t& machine = ((ucontext_t*)context)->uc_mcontext;
#ifdef __x86_64__
    // For an address beyond 47 bits this processor names none, but a register will hold it.
    memcpy(request.arguments + 2, machine.gregs, REG_RSP * sizeof(uint64_t));
    void* instruction = (void*)machine.gregs[REG_RIP];
#else
    void* instruction = (void*)machine.pc;
#endif
    if (ask("signal", request, instruction)) return;
    signal(number, SIG_DFL);
    raise(number);
}

static void connect() {
    const char* files = getenv("WARPLAB_CHANNEL");
    if (!files || sscanf(files, "%d %d %d", &link_socket, &transfer_file, &pages_file) != 3) _exit(EXIT_FAILURE);
    fcntl(link_socket, F_SETFD, FD_CLOEXEC);
}

__attribute__((constructor(101))) static void start() {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    setvbuf(stdout, nullptr, _IOLBF, 0);  // as in a terminal, so that a crash loses no line
    void* frame;
    backtrace(&frame, 1);  // its first call loads a library, which a signal handler must not
    static char spare[1 << 17];  // for when the stack has overflowed
    stack_t stack = {spare, 0, sizeof spare};
    sigaltstack(&stack, nullptr);
    struct sigaction action = {};
    action.sa_sigaction = on_signal;
    action.sa_flags = SA_SIGINFO | SA_ONSTACK;
    const int fatal[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT};
    for (int number : fatal) sigaction(number, &action, nullptr);
}

}  // namespace warplab
