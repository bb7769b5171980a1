/* Scripts that between them reach every kind of step and store that a script gives a device. Each
 * takes the matrices A and B, which are square and alike, and leaves R. */
#ifndef GA_TESTS_PROGRAMS_H
#define GA_TESTS_PROGRAMS_H

static const char *const programs[] = {
    /* Stores into windows, where the value reads its own target */
    "R = A; i = 2:size(A,1)-1;\n"
    "for k = 1:7\n"
    "  R(i,i) = R(i,i) + 0.2 * (R(i-1,i) + R(i+1,i) + R(i,i-1) + R(i,i+1) - 4 * R(i,i));\n"
    "end",
    "u = A; old = B; i = 2:size(A,1)-1;\n"
    "for k = 1:5\n"
    "  R = u;\n"
    "  R(i,i) = 2*u(i,i) - old(i,i) + 0.1 * (u(i-1,i) + u(i+1,i) + u(i,i-1) + u(i,i+1));\n"
    "  old = u; u = R;\n"
    "end",
    "R = A; R(1,:) = 3; R(:,end) = B(:,1); R(2,2) = -1; R(end:-1:1,1) = R(:,1);",
    "R = A; R(1:2:end, 2:2:end) = R(1:2:end, 2:2:end) .* 2; R(2:end,:) = R(1:end-1,:);",
    "R = A; for k = 2:4, R(k,:) = R(k,:) - R(k-1,:) / 4; R(:,k) = R(:,k) + sum(B(:,k)); end",
    "R = A; for k = 1:3, R = (circshift(R,1) + circshift(R,-1,2) + R) / 3; end",
    /* Several results of one step */
    "x = A; v = B; for k = 1:9, v = v - 0.1 * x; x = x + 0.1 * v; end; R = [x v];",
    "p = A + B; q = p .* A; r = sum(p); R = q + r; p(1) = 0; R = R - p;",
    "s = 0; for k = 1:6, d = A * k - B; s = s + sum(d(:) .^ 2); end; R = d / s;",
    /* Small steps of every kind, which a GPU interprets in batches */
    "a = A(1:4, 1:3); b = B(1:4, 1:5); R = a' * b;\n"
    "for k = 1:9, R = (R * b' * a)' * R / 64 + tanh(R(end:-1:1, :)); R = R / norm(R, 'fro'); end",
    "a = A(1:3, 1:5); R = [mean(a), max(a, [], 2)', min(a(:)), prod(a(2, :)), sum(a, 2)'];",
    "a = double(A(:, 1)); b = single(B(:, 1)); R = sqrt(abs(a)) + double(b .^ 3) + mod(a, 0.25);\n"
    "R = R + log(2 + sin(a) .* cosh(a / 9)) + max(ceil(a), round(a)) - exp(-a);",
    /* Masks */
    "R = A; R(A > 1) = 0; R(B < 0) = B(B < 0) * 2;",
    "c = complex(A, B) / 4; z = 0 * c; R = zeros(size(A));\n"
    "for k = 1:6, in = abs(z) <= 2; z(in) = z(in).^2 + c(in); R = R + in; end",
    "R = A(A > B);",
    "R = find(A > 1 & ~(B > 1));",
    "[i, j] = find(A > 1.5); R = [i j];",
    "R = (A == 0 | isnan(B) | isinf(A)) ~= (B >= 1);",
    "R = [nnz(A > 0), any(A(:) > 5), all(A(:) < 5), sum(A(B > 0))];",
    /* Lists */
    "R = A([3 1 1 2], [2 2 4]);",
    "R = A(:); R([5 2 5 7]) = [1 2 3 4]; R([1 3]) = 9;",
    "i = mod((1:numel(A)) * 7, numel(A)) + 1; R = reshape(A(i), size(A)) + B;",
    "R = A; R(:, [1 3]) = R(:, [3 1]); R(2, :) = [];",
    /* Growing */
    "R = []; for k = 1:20, R(end+1) = sum(A(:) * k); end",
    "R = A(1,:); for k = 2:4, R = [R; A(k,:) * k]; end; R(7, 2) = 1;",
    /* Values that steer */
    "M = A' * A / numel(A) + eye(size(A)); b = B(:,1); R = 0 * b; r = b; p = r; rs = r' * r;\n"
    "while sqrt(rs) > 1e-2\n"
    "  q = M * p; a = rs / (p' * q); R = R + a * p; r = r - a * q;\n"
    "  old = rs; rs = r' * r; p = r + (rs / old) * p;\n"
    "end",
    "y = double(B(:,1) > 0.5); R = zeros(size(A,2), 1); f = @(t) 1 ./ (1 + exp(-t));\n"
    "for k = 1:12\n"
    "  g = A' * (f(A * R) - y) / numel(y);\n"
    "  if norm(g) < 1e-6, break, end\n"
    "  R = R - g / numel(y);\n"
    "end",
    "n = nnz(A(:,1) > 0); R = ones(n + 1, 2) * max(B(:));",
    /* Made on the device */
    "rng(3); R = rand(size(A)) + A; R = R + randn(size(A), 'single');",
    "R = randi(10, 5, size(A,1)); R = R * eye(size(A,1), 3);",
    "[x, y] = meshgrid(linspace(-1, 1, size(A,1)), 1:5); R = x .* y + repmat(A(1,:), 5, 1);",
    /* Pages */
    "P = cat(3, A, B, A - B); R = P - mean(P) .* P(:, 1, :) + max(P, [], 3) + P(1, 1, :);",
    "P = cat(3, A, B, A + 1); R = pagemtimes(P, 'transpose', P, 'none') + pagemtimes(B, P);",
    "P = reshape([A B], 1, [], 2 * size(A, 1)); R = pagemtimes(pagetranspose(P(1, 1:3, :)), P(1, "
    "2:5, :));",
    "P = cat(3, A, B, A .* B); R = [permute(P, [3 2 1]); permute(P, [3 1 2])];",
    "P = cat(3, A, B); R = real(ifft2(fft2(P) / 2)) + abs(fft(P));",
    "R = cat(3, A, B, A, B); i = 2:size(A, 1) - 1;\n"
    "for k = 1:2, R(i, i, 2:3) = (R(i - 1, i, 1:2) + R(i, i + 1, 3:4)) / 2; end\n"
    "R(i, end:-2:1, [1 3]) = 5; R(1:2, 1:2:end, 1:2:3) = R(2:3, 1:2:end, 2:3);",
    /* Functions */
    "R = arrayfun(@f, A, B);\n"
    "function y = f(a, b)\n"
    "  y = 0; n = 0;\n"
    "  while n < 3 && a > 0, y = y + b; a = a - 0.75; n = n + 1; end\n"
    "  if b < 0, y = -y; end\n"
    "end",
    "S = A * B' / size(A,1); S((1:size(A,1))' < (1:size(A,1))) = -Inf;\n"
    "P = exp(S - max(S, [], 2)); R = P ./ sum(P, 2) * B;",
    "R = A; for k = 1:3, R = real(ifft2(fft2(R) / 2)) + B; end",
    "R = int32(A * 50); R(R > 20) = 20; R(1,:) = 7.6; R = mod(R, 6) + int32(floor(B));",
};

/* Stencils, which a GPU runs as pipelines when A is large. It need not be square. */
#define INSIDE "i = 2:size(A,1)-1; j = 2:size(A,2)-1; R = A;\n"
#define AROUND "(R(i-1,j) + R(i+1,j) + R(i,j-1) + R(i,j+1))"
static const char *const stencils[] = {
    INSIDE "for k = 1:17, R(i,j) = R(i,j) + 0.2 * (" AROUND " - 4 * R(i,j)); end",
    INSIDE "old = B; next = A;\n"
           "for k = 1:11\n"
           "  next(i,j) = 2 * R(i,j) - old(i,j) + 0.1 * " AROUND "; old = R; R = next;\n"
           "end",
    /* Borders of every kind, and a source that moves */
    INSIDE "for k = 1:9\n"
           "  R(i,j) = " AROUND " / 4;\n"
           "  R(1,:) = R(2,:); R(end,:) = B(5,:); R(:,1) = R(:,end-1); R(i,end) = 0;\n"
           "  R(50 + k, 30 + 3 * k) = sin(k);\n"
           "end",
    /* Coefficients for each cell, row and column, and one that the device works out */
    INSIDE "for k = 1:8\n"
           "  R(i,j) = B(i,j) .* " AROUND
           " / 9 + B(i,1) .* A(9,j) + max(B(:)) * B(i(end:-1:1), j);\n"
           "end",
    "u = A / 2; v = B / 2;\n"
    "L = @(x) circshift(x,1) + circshift(x,-1) + circshift(x,1,2) + circshift(x,[1 -1]) - 4 * x;\n"
    "for k = 1:6, w = u .* v.^2; u = u + L(u) / 5 - w / 9; v = v + L(v) / 9 + w / 9; end\n"
    "R = [u v];",
    /* Grids that are staggered */
    "R = A; x = B(:, 2:end); y = B(2:end, :);\n"
    "for k = 1:7\n"
    "  x = x - 0.5 * (R(:, 2:end) - R(:, 1:end-1)); y = y + 0.5 * (R(2:end, :) - R(1:end-1, :));\n"
    "  R(2:end-1, 2:end-1) = R(2:end-1, 2:end-1) + 0.5 * (y(2:end, 2:end-1) - ...\n"
    "    y(1:end-1, 2:end-1) - x(2:end-1, 2:end) + x(2:end-1, 1:end-1));\n"
    "end\n"
    "R = [R x; y, y(:, 2:end)];",
    "R = A; for k = 1:5, R = ([R(2:end,:); R(end,:)] + [R(:,1), R(:,1:end-1)] + R) / 3; end",
    /* Wide, and lopsided */
    "R = A; i = 4:size(A,1)-2; j = 2:size(A,2)-5;\n"
    "for k = 1:5, R(i,j) = (R(i-3,j+5) + R(i+2,j-1) + tanh(R(i-1,j+2))) / 3; end",
    INSIDE "for k = 1:6\n"
           "  old = R; R(i,j) = " AROUND " / 4;\n"
           "  if max(abs(R(:) - old(:))) < 1e-9, break, end\n"
           "end",
    "R = A > 1;\n"
    "for k = 1:5\n"
    "  n = R + circshift(R, 1) + circshift(R, -1); n = n + circshift(n, 1, 2) + circshift(n, -1, "
    "2);\n"
    "  R = n == 3 | (R & n == 4);\n"
    "end",
};

#endif
