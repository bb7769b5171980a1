#pragma once

#include <QPalette>
#include <Qsci/qscilexercpp.h>

// C++ with CUDA's qualifiers, built-ins and types, which it colours and offers for completion.
class CudaLexer : public QsciLexerCPP
{
public:
    explicit CudaLexer(QObject *parent);

    void setColours(const QPalette &palette);

    const char *keywords(int set) const override;
    void refreshProperties() override;

private:
    QByteArray m_keywords;
};
