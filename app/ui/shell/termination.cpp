#include "ui/shell/termination.h"

#include <QGuiApplication>
#include <QSocketNotifier>

#include <array>
#include <csignal>
#include <fcntl.h>
#include <unistd.h>

namespace
{

constexpr int signalStatusBase = 128; // as a shell reports a death by signal

// A handler may do little more than write to a pipe.
std::array<int, 2> pipeEnds{-1, -1};

extern "C" void passOn(int number)
{
    const auto byte = static_cast<char>(number);
    if (write(pipeEnds[1], &byte, 1) != 1)
        _exit(signalStatusBase + number);
}

} // namespace

void onTermination(QObject *context, const std::function<void()> &prepare)
{
#if QT_VERSION < QT_VERSION_CHECK(6, 0, 0)
    QGuiApplication::setFallbackSessionManagementEnabled(false); // which would close the window
#endif
    QObject::connect(qGuiApp, &QGuiApplication::commitDataRequest, context, prepare,
                     Qt::DirectConnection);
    if (pipe2(pipeEnds.data(), O_CLOEXEC) != 0)
        return;
    auto *notifier = new QSocketNotifier(pipeEnds[0], QSocketNotifier::Read, context);
    QObject::connect(notifier, &QSocketNotifier::activated, context, [notifier, prepare] {
        notifier->setEnabled(false);
        char number = 0;
        if (read(pipeEnds[0], &number, 1) != 1)
            number = SIGTERM;
        prepare();
        QCoreApplication::exit(signalStatusBase + number);
    });
    struct sigaction action = {};
    action.sa_handler = passOn;
    action.sa_flags = SA_RESTART | SA_RESETHAND;
    for (const int number : {SIGTERM, SIGHUP, SIGINT}) {
        struct sigaction before = {};
        if (sigaction(number, nullptr, &before) == 0 && before.sa_handler != SIG_IGN) // by nohup
            sigaction(number, &action, nullptr);
    }
}
