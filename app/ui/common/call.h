// What calling the library takes: an observer, an error, and holders for what it makes.
#pragma once

#include "gpuarith.h"

#include <QStringList>

#include <functional>
#include <memory>

struct Call {
    ga_session *session;
    const ga_observer *observer;
    ga_error *error;

    ga_status fail(ga_status status, const QString &message) const; // returns the status
};

// A call like another, whose notes go first to `take`. That returns what to pass on, if anything.
class NotedCall : public Call
{
public:
    using Take = std::function<QString(const QString &note)>;
    NotedCall(const Call &call, Take take);
    NotedCall(const Call &call, QStringList &notes); // which gets them all; `call` may be empty
    Q_DISABLE_COPY_MOVE(NotedCall)
    ~NotedCall() = default;

private:
    const ga_observer *m_next;
    Take m_take;
    ga_observer m_observer;
};

// Stands for a call's output parameter, and hands over what was put there once the statement ends.
template <typename Object>
struct Output {
    std::function<void(Object *)> handOver;
    Object *made = nullptr;

    ~Output() { handOver(made); }
    operator Object **() { return &made; }
};

// As in ga_devices(…, into(list, ga_device_list_free), …). A failure leaves the holder empty.
template <typename Held, typename Object>
Output<Object> into(std::shared_ptr<Held> &holder, void (*release)(Object *))
{
    return {
        [&holder, release](Object *made) { made ? holder.reset(made, release) : holder.reset(); }};
}

// For a QString or a QByteArray.
template <typename Text>
Output<char> into(Text &text)
{
    return {
        [&text](char *made) { text = std::unique_ptr<char, decltype(&free)>(made, free).get(); }};
}
