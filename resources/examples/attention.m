% One head of causal attention in three precisions.
% The half types multiply on tensor cores.
T = 512; d = 64;
Q = randn(T, d, 'single', 'gpuArray');
K = randn(T, d, 'single', 'gpuArray');
V = randn(T, d, 'single', 'gpuArray');

Y32 = attend(Q, K, V);
Ybf = attend(bfloat16(Q), bfloat16(K), bfloat16(V));
Y16 = attend(half(Q), half(K), half(V));

digits = @(Y) -log10(norm(single(Y) - Y32, 'fro') / norm(Y32, 'fro'));
fprintf('float16 keeps %.1f digits, and bfloat16 %.1f.\n', digits(Y16), digits(Ybf));
Y = Y16;
imagesc(single(Ybf) - Y32); title('Error in bfloat16')

function Y = attend(Q, K, V)
[T, d] = size(Q);
S = Q * K' / sqrt(d);
S((1:T)' < (1:T)) = -Inf; % no row looks ahead
P = exp(S - max(S, [], 2));
Y = P ./ sum(P, 2) * V;
end
