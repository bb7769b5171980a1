#pragma once

#include "ui/session/run.h"

#include <QSet>

#include <deque>

QSet<QString> wordsIn(const QString &text);
// Among these are the matrices that a started kernel takes, apart from its expected result's.
QSet<QString> namesInLaunch(const Kernel &kernel);

// A RunRequest as the library's ga_request. It owns the texts, and borrows the matrices.
class Request
{
public:
    // It is a comparison, unless it has a kernel or a given result.
    explicit Request(const RunRequest &request, const std::vector<NamedMatrix> &inputs = {});
    Q_DISABLE_COPY_MOVE(Request)
    ~Request() { ga_request_free(m_request); }

    ga_request *get() const { return m_request; }
    ga_request *operator->() const { return m_request; }
    const std::vector<const NamedMatrix *> &offered() const { return m_offered; } // its inputs
    void printInto(QString &printed) const;                                       // of its kernel
    // These live as long as the request. An empty text is null.
    const char *keep(const QString &text);
    const char *keepBytes(QByteArray bytes);

private:
    void takeKernel(const Kernel &kernel);
    const char *const *keep(const QStringList &texts, size_t &count);

    ga_request *m_request = nullptr;
    std::deque<QByteArray> m_texts;
    std::vector<const NamedMatrix *> m_offered;
    std::vector<ga_input> m_inputs;
    std::deque<std::vector<const char *>> m_lists;
};
